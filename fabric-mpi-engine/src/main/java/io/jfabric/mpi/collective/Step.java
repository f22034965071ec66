package io.jfabric.mpi.collective;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jfabric.Completion;
import io.jfabric.mpi.data.Combiner;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.engine.Post;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One thing that a schedule does. Reusable. */
final class Step implements Post {
  enum Kind {
    SEND,
    RECEIVE,
    /** A receive that a shorter message satisfies. */
    RECEIVE_AT_MOST,
    COPY,
    REDUCE,
    ACTION
  }

  static final int NOT_IN_FLIGHT = -1;

  private final Schedule schedule;

  Kind kind = Kind.ACTION;

  /** Whether it waits until all earlier sends and receives are over. */
  boolean beginsRound;

  /** Which of the schedule's entries its send or receive ends in, while that is in flight. */
  int entryIndex = NOT_IN_FLIGHT;

  int process;
  long bytes;
  Payload from;
  long fromAt;
  Payload second;
  long secondAt;
  Payload to;
  long toAt;
  long repeat;
  long fromStride;
  long toStride;
  @Nullable Runnable action;

  Step(Schedule schedule, Payload nothing) {
    this.schedule = schedule;
    from = second = to = nothing;
  }

  boolean hasClosedBuffer() {
    return from.isClosed() || second.isClosed() || to.isClosed();
  }

  void copy() {
    for (long turn = 0; turn < repeat; turn++) {
      // As elements, which takes less compiling and is as quick for every kind of segment.
      MemorySegment.copy(
          from.segment(),
          JAVA_BYTE,
          from.offset() + fromAt + turn * fromStride,
          to.segment(),
          JAVA_BYTE,
          to.offset() + toAt + turn * toStride,
          bytes);
    }
  }

  void reduce(Combiner combiner) {
    combiner.combine(
        from.segment(),
        from.offset() + fromAt,
        second.segment(),
        second.offset() + secondAt,
        to.segment(),
        to.offset() + toAt,
        bytes);
  }

  boolean isInFlight() {
    return entryIndex != NOT_IN_FLIGHT;
  }

  @Override
  public void completed(Completion queued) {
    schedule.completed(this, queued);
  }
}
