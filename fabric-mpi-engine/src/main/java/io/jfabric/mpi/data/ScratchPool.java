package io.jfabric.mpi.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's temporary memory, in sizes that are powers of two up to what it retains. Any more is
 * reused until the collector takes it, since clearing new memory costs by a receive's count,
 * however short its message is. Thread-safe.
 */
public final class ScratchPool {
  private static final int SMALLEST_ORDER = 6;
  private static final long RETAINED_LIMIT_BYTES = 32 << 20;
  private static final long LARGEST_BUFFER_BYTES = 1 << 30;

  private final Guard guard;
  private final boolean direct;
  private final List<ArrayDeque<MemorySegment>> idleByOrder = new ArrayList<>();
  private final List<ArrayDeque<WeakReference<MemorySegment>>> surplusByOrder = new ArrayList<>();
  private long retainedBytes;

  private ScratchPool(Guard guard, boolean direct) {
    this.guard = guard;
    this.direct = direct;
  }

  public static ScratchPool ofHeap(Guard guard) {
    return new ScratchPool(guard, false);
  }

  /** Native memory, whose buffers are direct. */
  public static ScratchPool ofNative(Guard guard) {
    return new ScratchPool(guard, true);
  }

  /** At least so many bytes, of any content. */
  public MemorySegment take(long bytes) {
    int order = orderOf(bytes);
    MemorySegment reused;
    guard.lock();
    try {
      reused = queue(idleByOrder, order).pollLast();
      if (reused != null) {
        retainedBytes -= reused.byteSize();
      } else {
        reused = takeSurplus(order, bytes);
      }
    } finally {
      guard.unlock();
    }
    if (reused != null) {
      return reused;
    }
    long length = bytes > RETAINED_LIMIT_BYTES ? bytes : 1L << order;
    if (length > LARGEST_BUFFER_BYTES) {
      return Arena.ofAuto().allocate(length, Long.BYTES);
    }
    return direct
        ? MemorySegment.ofBuffer(ByteBuffer.allocateDirect((int) length))
        : MemorySegment.ofArray(new byte[(int) length]);
  }

  private @Nullable MemorySegment takeSurplus(int order, long bytes) {
    ArrayDeque<WeakReference<MemorySegment>> surplus = queue(surplusByOrder, order);
    while (!surplus.isEmpty()) {
      MemorySegment segment = surplus.removeLast().get();
      if (segment != null && segment.byteSize() >= bytes) {
        return segment;
      }
    }
    return null;
  }

  public void give(MemorySegment segment) {
    int order = orderOf(segment.byteSize());
    guard.lock();
    try {
      if (retainedBytes + segment.byteSize() <= RETAINED_LIMIT_BYTES) {
        retainedBytes += segment.byteSize();
        queue(idleByOrder, order).addLast(segment);
      } else {
        queue(surplusByOrder, order).addLast(new WeakReference<>(segment));
      }
    } finally {
      guard.unlock();
    }
  }

  private static <T> ArrayDeque<T> queue(List<ArrayDeque<T>> byOrder, int order) {
    while (byOrder.size() <= order - SMALLEST_ORDER) {
      byOrder.add(new ArrayDeque<>(2));
    }
    return byOrder.get(order - SMALLEST_ORDER);
  }

  private static int orderOf(long bytes) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.max(bytes, 1 << SMALLEST_ORDER) - 1);
  }
}
