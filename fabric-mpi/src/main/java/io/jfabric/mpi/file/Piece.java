package io.jfabric.mpi.file;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/** Runs of a file, and the memory where their data lies end to end. */
record Piece(Runs runs, MemorySegment memory, long memoryOffset) {
  /** Copies the data into an image of the file that starts at an offset. */
  void scatter(MemorySegment image, long imageStart) {
    long at = memoryOffset;
    for (int group = 0; group < runs.groups(); group++) {
      long length = runs.length(group);
      copy(
          memory,
          at,
          length,
          image,
          runs.start(group) - imageStart,
          runs.stride(group),
          length,
          runs.count(group));
      at += length * runs.count(group);
    }
  }

  /** Copies the data out of an image of the file that starts at an offset. */
  void gather(MemorySegment image, long imageStart) {
    long at = memoryOffset;
    for (int group = 0; group < runs.groups(); group++) {
      long length = runs.length(group);
      copy(
          image,
          runs.start(group) - imageStart,
          runs.stride(group),
          memory,
          at,
          length,
          length,
          runs.count(group));
      at += length * runs.count(group);
    }
  }

  /** Sets the bits of the bytes that {@link #scatter} fills. */
  void mark(BitSet filled, long imageStart) {
    for (int group = 0; group < runs.groups(); group++) {
      int length = (int) runs.length(group);
      long end = runs.end(group) - imageStart;
      for (long at = runs.start(group) - imageStart; at < end; at += runs.stride(group)) {
        filled.set((int) at, (int) at + length);
      }
    }
  }

  private static void copy(
      MemorySegment from,
      long fromAt,
      long fromStride,
      MemorySegment to,
      long toAt,
      long toStride,
      long length,
      long count) {
    for (long run = 0; run < count; run++) {
      MemorySegment.copy(from, fromAt + run * fromStride, to, toAt + run * toStride, length);
    }
  }
}
