package io.jfabric.mpi.window;

import static java.util.Objects.requireNonNull;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Pool;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The ranks of a window as one of them reaches them, and its accesses that are under way. */
public final class Targets {

  private static final int IDLE_ACCESS_LIMIT = 1024;
  private static final TypeMap WORD = TypeMap.of(Element.LONG);

  final Engine engine;
  final Channel channel;
  final Backpressure load;
  private final Cards cards;
  private final boolean dynamic;
  private final Pool<RemoteAccess> accesses;

  private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();

  public Targets(Engine engine, Channel channel, Cards cards, boolean dynamic) {
    this.engine = engine;
    this.channel = channel;
    this.cards = cards;
    this.dynamic = dynamic;
    accesses = new Pool<>(engine.guard(), IDLE_ACCESS_LIMIT, () -> new RemoteAccess(this));
    load = new Backpressure(channel.local().size());
  }

  public long sizeBytes(String call, int target) {
    return cards.word(this, call, target, Cards.SIZE_BYTES);
  }

  public long unitBytes(String call, int target) {
    return cards.word(this, call, target, Cards.UNIT_BYTES);
  }

  /** Where items at a displacement are, or null if they are not all within the window. */
  public @Nullable Place locate(
      String call, int target, long displacement, long count, TypeMap type) {
    if (dynamic) {
      return locateAttached(call, target, displacement, count, type);
    }
    long unitBytes = unitBytes(call, target);
    long base = displacement * unitBytes;
    boolean overflows = base < 0 || Math.multiplyHigh(displacement, unitBytes) != 0;
    return !overflows && type.fits(base, count, sizeBytes(call, target))
        ? new Place(
            target,
            cards.word(this, call, target, Cards.DATA_KEY),
            cards.word(this, call, target, Cards.ALIGNMENT),
            base,
            count,
            type)
        : null;
  }

  private @Nullable Place locateAttached(
      String call, int target, long displacement, long count, TypeMap type) {
    long[] directory = new long[Exposure.MAX_ATTACHMENTS * Exposure.ENTRY_WORDS];
    RemoteAccess read = access(call);
    bindWords(read.result(), directory);
    complete(read.read(control(call, target, Exposure.DIRECTORY_OFFSET, directory.length)));
    for (int at = 0; at < directory.length; at += Exposure.ENTRY_WORDS) {
      long base = displacement - directory[at];
      if (type.fits(base, count, directory[at + 1])) {
        return new Place(target, directory[at + 2], directory[at + 3], base, count, type);
      }
    }
    return null;
  }

  Place control(String call, int target, long offset, int words) {
    return new Place(
        target, cards.word(this, call, target, Cards.CONTROL_KEY), Long.BYTES, offset, words, WORD);
  }

  static void bindWords(Payload payload, long... words) {
    payload.bind(requireNonNull(View.of(words)), 0, words.length, WORD);
  }

  /** An access to bind and start. */
  public RemoteAccess access(String call) {
    return accesses.take().named(call);
  }

  /** Applies an atomic to one word, and gives its old value, or nothing if it has failed. */
  public OptionalLong fetchAndOp(
      String call, Place word, AtomicOperator operator, long compare, long operand) {
    long[] old = {0};
    RemoteAccess access = access(call);
    bindWords(access.operand(), operand);
    bindWords(access.compare(), compare);
    bindWords(access.result(), old);
    return complete(access.atomic(word, Long.BYTES, operator, AtomicType.INT64, true))
        ? OptionalLong.of(old[0])
        : OptionalLong.empty();
  }

  /** Waits for an access, recycles it, and returns whether it succeeded. */
  boolean complete(RemoteAccess access) {
    access.await();
    boolean succeeded = access.failure() == null;
    access.recycle();
    return succeeded;
  }

  /** Waits until this rank's accesses to a target have taken effect. */
  public void flush(String call, int target) {
    if (!load.isIdle(target)) {
      engine.progress().awaitCondition(() -> load.isIdle(target), label(call, target));
    }
  }

  /** Waits until all this rank's accesses have taken effect. */
  public void flushAll(String call) {
    engine.progress().awaitCondition(load::isIdle, new Label(call, Label.Role.NONE, 0, 0, channel));
  }

  /** The first failure of an access since the last call, if there was one. */
  public @Nullable Failure takeFailure() {
    return failure.get() == null ? null : failure.getAndSet(null);
  }

  Label label(String call, int target) {
    return new Label(call, Label.Role.TARGET, target, 0, channel);
  }

  public boolean isIdle(int target) {
    return load.isIdle(target);
  }

  void awaitRoomForOperation(String call, int target) {
    if (!load.hasRoomForOperation(target)) {
      engine.progress().awaitCondition(() -> load.hasRoomForOperation(target), label(call, target));
    }
  }

  void awaitRoomForStaging(String call, int target) {
    if (!load.hasRoomForStaging(target)) {
      engine.progress().awaitCondition(() -> load.hasRoomForStaging(target), label(call, target));
    }
  }

  void failed(Failure cause) {
    failure.compareAndSet(null, cause);
  }

  void recycle(RemoteAccess access) {
    accesses.give(access);
  }
}
