package io.jfabric.core.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Reusable heap blocks, in sizes that are powers of two. Not thread-safe. */
public final class BlockPool {
  private static final int SMALLEST_BYTES = 16;

  /** What a burst leaves behind for the next one. */
  private static final long MAX_IDLE_BYTES = 4 << 20;

  private final List<ArrayDeque<MemorySegment>> idleBySize = new ArrayList<>(0);
  private long idleBytes;

  public BlockPool() {}

  /** The size of the block that holds this many bytes. */
  public static int blockBytes(int bytes) {
    return bytes <= SMALLEST_BYTES ? SMALLEST_BYTES : Integer.highestOneBit(bytes - 1) << 1;
  }

  public MemorySegment acquire(int bytes) {
    int blockBytes = blockBytes(bytes);
    MemorySegment block = idle(blockBytes).pollLast();
    if (block == null) {
      return MemorySegment.ofArray(new byte[blockBytes]);
    }
    idleBytes -= blockBytes;
    return block;
  }

  public void release(MemorySegment block) {
    if (idleBytes < MAX_IDLE_BYTES) {
      idleBytes += block.byteSize();
      idle((int) block.byteSize()).addLast(block);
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
