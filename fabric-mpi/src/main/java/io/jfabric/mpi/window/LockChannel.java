package io.jfabric.mpi.window;

import io.jfabric.AtomicOperator;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.TagLayout;
import io.jfabric.mpi.engine.Traffic;
import io.jfabric.mpi.engine.Transfer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The atomics on one lock's word, and the messages of one word between the lock's users. */
final class LockChannel {
  /** The kinds of message, as a writer sees them. Each has its own tag. */
  enum Notice {
    FROM_READER,
    TO_READER,
    FROM_SUCCESSOR,
    TO_SUCCESSOR
  }

  /** An atomic or a message failed. The targets keep the cause. */
  static final class Failed extends Exception {
    private static final long serialVersionUID = 1;
  }

  static final int ANY_RANK = TagLayout.ANY;

  private static final int NOTICE_KINDS = Notice.values().length;

  private final Targets targets;
  private final int target;
  private final int offset;
  private @Nullable Place word;
  private final int firstTag;

  LockChannel(Targets targets, int target, int offset) {
    this.targets = targets;
    this.target = target;
    this.offset = offset;
    firstTag = (target * Exposure.DIRECTORY_OFFSET + offset) / Long.BYTES * NOTICE_KINDS;
  }

  /** Returns the word's old value. */
  long add(String call, long amount) throws Failed {
    return update(call, AtomicOperator.SUM, 0, amount);
  }

  /** Returns the word's old value. */
  long update(String call, AtomicOperator operator, long compare, long operand) throws Failed {
    if (word == null) {
      word = targets.control(call, target, offset, 1);
    }
    return targets.fetchAndOp(call, word, operator, compare, operand).orElseThrow(Failed::new);
  }

  void send(String call, Notice kind, int destination, long value) throws Failed {
    complete(call, start(call, Transfer.Mode.SEND, kind, destination, new long[] {value}));
  }

  /** The source may be {@link #ANY_RANK}. */
  long receive(String call, Notice kind, int source) throws Failed {
    long[] value = {0};
    complete(call, start(call, Transfer.Mode.RECEIVE, kind, source, value));
    return value[0];
  }

  Transfer startReceive(String call, Notice kind, long[] value) {
    return start(call, Transfer.Mode.RECEIVE, kind, ANY_RANK, value);
  }

  private Transfer start(String call, Transfer.Mode mode, Notice kind, int peer, long[] value) {
    Transfer transfer = targets.engine.transfer();
    Targets.bindWords(transfer.payload(), value);
    return transfer.start(
        call, mode, targets.channel, Traffic.SUBGROUP, peer, firstTag + kind.ordinal());
  }

  /** Returns false if the time ran out. */
  boolean await(String call, Transfer transfer, Duration timeout) {
    return targets.engine.progress().await(transfer, targets.label(call, target), timeout);
  }

  void complete(String call, Transfer transfer) throws Failed {
    targets.engine.progress().await(transfer, targets.label(call, target));
    Failure failure = transfer.failure();
    transfer.recycle();
    if (failure != null) {
      targets.failed(failure);
      throw new Failed();
    }
  }
}
