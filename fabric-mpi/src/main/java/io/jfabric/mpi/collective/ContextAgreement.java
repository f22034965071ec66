package io.jfabric.mpi.collective;

import static java.util.Objects.requireNonNull;

import io.jfabric.Bitmask;
import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.ContextPool;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds a context id that is free on every rank of a team: the lowest bit that survives an
 * allreduce of their masks. Another agreement may take that id meanwhile on some rank, so a second
 * allreduce confirms it. No agreement ever waits for another, whatever threads and non-blocking
 * calls do.
 */
public final class ContextAgreement {
  /** After a clash, rivals choose among this many of the lowest ids, each in its own way. */
  private static final int RETRY_CHOICES = 64;

  private final Schedule schedule;
  private final Engine engine;
  private final int seed;
  private final @Nullable IntConsumer taker;
  private final byte[] mask = new byte[ContextPool.PAGE_IDS / Byte.SIZE];
  private final byte[] confirmed = new byte[1];
  private int page;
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
   * @param taker gets the id, now reserved; null on a rank that will not use it
   */
  public static void add(Schedule schedule, Engine engine, int seed, @Nullable IntConsumer taker) {
    schedule.combineWith(new BuiltinCombiner().set(Operator.BAND, Element.BYTE));
    schedule.then(new ContextAgreement(schedule, engine, seed, taker)::offer);
  }

  private void offer() {
    if (taker == null) {
      Arrays.fill(mask, (byte) -1);
    } else {
      System.arraycopy(engine.contexts().free(page).toBytes(), 0, mask, 0, mask.length);
    }
    intersect(mask, this::choose);
  }

  private void choose() {
    Bitmask common = Bitmask.fromBytes(ContextPool.PAGE_IDS, mask);
    if (common.count() == 0) {
      turnPage();
      return;
    }
    int choices = clashes == 0 ? 1 : Math.min(common.count(), RETRY_CHOICES);
    for (int skip = new SplittableRandom((long) seed << 32 | clashes).nextInt(choices);
        skip > 0;
        skip--) {
      common.unset(common.lowestSetBit());
    }
    int id = page * ContextPool.PAGE_IDS + common.lowestSetBit();
    boolean reserved = taker != null && engine.contexts().reserve(id);
    confirmed[0] = (byte) (reserved || taker == null ? 1 : 0);
    intersect(confirmed, () -> settle(id, reserved));
  }

  private void turnPage() {
    int limit = engine.layout().maxContexts();
    if (++page < limit / ContextPool.PAGE_IDS) {
      offer();
    } else {
      schedule.fail(
          new Failure(
              Failure.Kind.EXHAUSTED,
              "all "
                  + limit
                  + " context ids are in use; free communicators and windows that are done with"));
    }
  }

  private void settle(int id, boolean reserved) {
    if (confirmed[0] == 0) {
      if (reserved) {
        engine.contexts().release(id);
      }
      clashes++;
      offer();
    } else if (taker != null) {
      taker.accept(id);
    }
  }

  private void intersect(byte[] bits, Runnable next) {
    Payload data =
        schedule.payload().bind(requireNonNull(View.of(bits)), 0, bits.length, TypeMap.BYTE);
    Butterfly.allReduce(schedule, data, data);
    schedule.then(next);
  }
}
