package io.jfabric.mpi.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** One rank's temporary memory, in sizes that are powers of two. Thread-safe. */
public final class ScratchPool {
  private static final int SMALLEST_ORDER = 6;
  private static final long RETAINED_LIMIT_BYTES = 32 << 20;
  private static final long LARGEST_ARRAY_BYTES = 1 << 30;

  private final Guard guard;
  private final List<ArrayDeque<MemorySegment>> idleByOrder = new ArrayList<>();
  private long retainedBytes;

  public ScratchPool(Guard guard) {
    this.guard = guard;
  }

  /** At least so many bytes, of any content. */
  MemorySegment take(long bytes) {
    if (bytes > LARGEST_ARRAY_BYTES) {
      return Arena.ofAuto().allocate(bytes, Long.BYTES);
    }
    if (bytes > RETAINED_LIMIT_BYTES) {
      return MemorySegment.ofArray(new byte[(int) bytes]);
    }
    int order = orderOf(bytes);
    guard.lock();
    try {
      MemorySegment idle = idle(order).pollLast();
      if (idle != null) {
        retainedBytes -= idle.byteSize();
        return idle;
      }
    } finally {
      guard.unlock();
    }
    return MemorySegment.ofArray(new byte[1 << order]);
  }

  void give(MemorySegment segment) {
    guard.lock();
    try {
      if (retainedBytes + segment.byteSize() <= RETAINED_LIMIT_BYTES) {
        retainedBytes += segment.byteSize();
        idle(orderOf(segment.byteSize())).addLast(segment);
      }
    } finally {
      guard.unlock();
    }
  }

  private ArrayDeque<MemorySegment> idle(int order) {
    while (idleByOrder.size() <= order - SMALLEST_ORDER) {
      idleByOrder.add(new ArrayDeque<>(2));
    }
    return idleByOrder.get(order - SMALLEST_ORDER);
  }

  private static int orderOf(long bytes) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.max(bytes, 1 << SMALLEST_ORDER) - 1);
  }
}
