package io.jfabric.mpi.window;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Completion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.CompositeTask;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Post;

/**
 * One access to a window: a read, write or atomic for each run of the target's layout. Starting one
 * waits while too much is under way. Reusable.
 */
public final class RemoteAccess extends CompositeTask {
  /**
   * An emulated atomic takes a round trip for so many bytes, but separate atomics are pipelined.
   */
  private static final int MAX_ATOMIC_BYTES = 2048;

  private enum Verb {
    READ,
    WRITE,
    ATOMIC
  }

  private final class Run implements Post {
    long remoteOffset;
    long packedAt;
    long length;

    void describe(Operation operation) {
      Peer peer = engine.posts().peer(targets.channel.local().process(target));
      switch (verb) {
        case READ ->
            operation
                .read(peer, key, remoteOffset)
                .buffer(result.segment(), result.offset() + packedAt, length);
        case WRITE -> withOperand(operation.write(peer, key, remoteOffset));
        case ATOMIC ->
            describeAtomic(operation.atomic(peer, key, remoteOffset, operator, atomicType));
      }
      operation.label(label());
    }

    private void describeAtomic(Operation operation) {
      if (operator != AtomicOperator.READ) {
        withOperand(operation);
      }
      if (fetches) {
        operation.result(result.segment(), result.offset() + packedAt, length);
      }
      if (operator == AtomicOperator.SWAP_IF_EQUAL || operator == AtomicOperator.MASKED_SWAP) {
        operation.compare(compare.segment(), compare.offset() + packedAt, length);
      }
    }

    private void withOperand(Operation operation) {
      operation.buffer(operand.segment(), operand.offset() + packedAt, length);
    }

    @Override
    public void completed(Completion entry) {
      if (entry.failed()) {
        Failure cause = engine.failureOf(entry);
        fail(cause);
        targets.failed(cause);
      }
      targets.load.countOperation(target, -1);
      endRun();
    }
  }

  private final Targets targets;
  private final Payload operand;
  private final Payload result;
  private final Payload compare;
  private final Run firstRun = new Run();
  private final TypeMap.RunVisitor poster = this::post;
  private String call = "";
  private Verb verb = Verb.READ;
  private AtomicOperator operator = AtomicOperator.READ;
  private AtomicType atomicType = AtomicType.INT8;
  private boolean fetches;
  private int target;
  private long key;
  private long bytes;
  private long postedBytes;
  private long stagedBytes;
  private int unfinishedRuns;

  RemoteAccess(Targets targets) {
    super(targets.engine);
    this.targets = targets;
    operand = new Payload(engine.scratch());
    result = new Payload(engine.scratch());
    compare = new Payload(engine.scratch());
  }

  RemoteAccess named(String name) {
    call = name;
    fetches = false;
    rearm();
    return this;
  }

  /** What goes to the target. */
  public Payload operand() {
    return operand;
  }

  /** What comes from the target. */
  public Payload result() {
    return result;
  }

  public Payload compare() {
    return compare;
  }

  /** Reads all the items of a place. */
  public RemoteAccess read(Place place) {
    fetches = true;
    return start(Verb.READ, place, place.bytes());
  }

  /** Writes the operand, which may fill less than the place. */
  public RemoteAccess write(Place place) {
    return start(Verb.WRITE, place, operand.bytes());
  }

  RemoteAccess atomic(
      Place place, long length, AtomicOperator applied, AtomicType type, boolean fetch) {
    operator = applied;
    atomicType = type;
    fetches = fetch;
    return start(Verb.ATOMIC, place, length);
  }

  private RemoteAccess start(Verb started, Place place, long length) {
    verb = started;
    target = place.target();
    key = place.key();
    bytes = length;
    postedBytes = 0;
    stagedBytes = stagedBytesOf(operand) + stagedBytesOf(result);
    if (stagedBytes > 0) {
      targets.awaitRoomForStaging(call, target);
    }
    targets.load.countAccess(target, 1, stagedBytes);
    // The posting counts as a run, since earlier runs may end while it waits for room.
    unfinishedRuns = 1;
    try {
      if (length > 0) {
        place.type().walk(place.base(), place.count(), poster);
      }
    } finally {
      endPosting();
    }
    return this;
  }

  private static long stagedBytesOf(Payload payload) {
    return payload.isStaged() ? payload.bytes() : 0;
  }

  private boolean post(long offset, long length) {
    long taken = Math.min(length, bytes - postedBytes);
    long step = verb == Verb.ATOMIC ? MAX_ATOMIC_BYTES : taken;
    for (long at = 0; at < taken && failure() == null; at += step) {
      targets.awaitRoomForOperation(call, target);
      postRun(offset + at, Math.min(step, taken - at));
    }
    return postedBytes < bytes && failure() == null;
  }

  private void postRun(long offset, long length) {
    Run run = postedBytes == 0 ? firstRun : new Run();
    run.remoteOffset = offset;
    run.packedAt = postedBytes;
    run.length = length;
    postedBytes += length;
    engine.guard().lock();
    try {
      unfinishedRuns++;
      targets.load.countOperation(target, 1);
      run.describe(engine.posts().operation());
      engine.posts().post(run);
    } finally {
      engine.guard().unlock();
    }
  }

  private void endPosting() {
    engine.guard().lock();
    try {
      endRun();
    } finally {
      engine.guard().unlock();
    }
    if (isDone()) {
      engine.progress().wake();
    }
  }

  private void endRun() {
    if (--unfinishedRuns == 0) {
      deliver();
      targets.load.countAccess(target, -1, stagedBytes);
      finish();
    }
  }

  private void deliver() {
    if (fetches && failure() == null && result.canStore()) {
      result.store(bytes);
      fetches = false;
    }
  }

  @Override
  public void recycle() {
    deliver();
    if (fetches && failure() == null) {
      targets.failed(
          new Failure(
              Failure.Kind.OTHER,
              call + " ended on a thread that cannot reach its result; use Arena.ofShared"));
    }
    operand.release();
    result.release();
    compare.release();
    targets.recycle(this);
  }

  @Override
  public Label name() {
    return targets.label(call, target);
  }
}
