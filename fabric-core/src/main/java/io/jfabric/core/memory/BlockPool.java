package io.jfabric.core.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Reusable heap blocks, in sizes that are powers of two. Not thread-safe. */
public final class BlockPool {
  private static final int SMALLEST_BYTES = 16;

  /** What a burst leaves behind for the next one, of each size. */
  private static final long MAX_IDLE_BYTES = 1 << 20;

  private final List<ArrayDeque<MemorySegment>> idleBySize = new ArrayList<>(0);

  public BlockPool() {}

  /** The size of the block that holds this many bytes. */
  public static int blockBytes(int bytes) {
    return bytes <= SMALLEST_BYTES ? SMALLEST_BYTES : Integer.highestOneBit(bytes - 1) << 1;
  }

  public MemorySegment acquire(int bytes) {
    int blockBytes = blockBytes(bytes);
    MemorySegment block = idle(blockBytes).pollLast();
    return block == null ? MemorySegment.ofArray(new byte[blockBytes]) : block;
  }

  public void release(MemorySegment block) {
    ArrayDeque<MemorySegment> idle = idle((int) block.byteSize());
    if (idle.size() * block.byteSize() < MAX_IDLE_BYTES) {
      idle.addLast(block);
    }
  }

  private ArrayDeque<MemorySegment> idle(int blockBytes) {
    int sizeClass = Integer.numberOfTrailingZeros(blockBytes / SMALLEST_BYTES);
    while (idleBySize.size() <= sizeClass) {
      idleBySize.add(new ArrayDeque<>(2));
    }
    return idleBySize.get(sizeClass);
  }
}
