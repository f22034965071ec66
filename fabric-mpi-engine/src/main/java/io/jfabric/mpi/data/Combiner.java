package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;

/** An operator on packed items of one type. */
public interface Combiner {
  /** The packed size of one item; data may be cut only between items. */
  long itemBytes();

  /** Sets {@code out = left op right} for each item. The output may be either operand. */
  void combine(
      MemorySegment left,
      long leftOffset,
      MemorySegment right,
      long rightOffset,
      MemorySegment out,
      long outOffset,
      long bytes);
}
