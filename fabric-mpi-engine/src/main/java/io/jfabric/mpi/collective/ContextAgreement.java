package io.jfabric.mpi.collective;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds a context id that no rank of a team has used: the maximum of their next ids. Another
 * agreement may take that id meanwhile on some rank, so a second allreduce confirms it. No
 * agreement ever waits for another, whatever threads and non-blocking calls do.
 */
public final class ContextAgreement {
  /** Each clash doubles the number of ids that rivals choose among, up to this power of two. */
  private static final int MAX_SPREAD_ORDER = 16;

  private static final TypeMap WORD = TypeMap.of(Element.LONG);

  private final Schedule schedule;
  private final Engine engine;
  private final int seed;
  private final @Nullable IntConsumer taker;
  private final long[] maximum = new long[1];
  private int clashes;

  private ContextAgreement(
      Schedule schedule, Engine engine, int seed, @Nullable IntConsumer taker) {
    this.schedule = schedule;
    this.engine = engine;
    this.seed = seed;
    this.taker = taker;
  }

  /**
   * Adds the agreement to a schedule, as its last part.
   *
   * @param seed the same on all ranks, and unlike that of agreements that may run at the same time
   * @param taker gets the id; null on a rank that will not use it
   */
  public static void add(Schedule schedule, Engine engine, int seed, @Nullable IntConsumer taker) {
    schedule.combineWith(new BuiltinCombiner().set(Operator.MAX, Element.LONG));
    schedule.then(new ContextAgreement(schedule, engine, seed, taker)::offer);
  }

  private void offer() {
    reduce(taker == null ? 0 : engine.contexts().next(), this::choose);
  }

  private void choose() {
    int spread = clashes == 0 ? 1 : 1 << Math.min(clashes + 2, MAX_SPREAD_ORDER);
    long id = maximum[0] + new SplittableRandom((long) seed << 32 | clashes).nextInt(spread);
    long limit = engine.tags().contextLimit();
    if (id >= limit) {
      schedule.fail(
          new Failure(
              Failure.Kind.EXHAUSTED,
              "all "
                  + limit
                  + " context ids have been used; keep communicators and windows for reuse, rather than make new ones"));
      return;
    }
    boolean clash = taker != null && !engine.contexts().take((int) id);
    reduce(clash ? 1 : 0, () -> settle((int) id));
  }

  private void settle(int id) {
    if (maximum[0] != 0) {
      clashes++;
      offer();
    } else if (taker != null) {
      taker.accept(id);
    }
  }

  private void reduce(long own, Runnable next) {
    maximum[0] = own;
    Payload data = schedule.payload().bind(requireNonNull(View.of(maximum)), 0, 1, WORD);
    Butterfly.allReduce(schedule, data, data);
    schedule.then(next);
  }
}
