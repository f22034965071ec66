package io.jfabric.mpi.window;

import io.jfabric.mpi.data.TypeMap;

/**
 * Items in a region of a target.
 *
 * @param regionAlignment the alignment of the region's start in the target's memory
 */
public record Place(
    int target, long key, long regionAlignment, long base, long count, TypeMap type) {
  public long bytes() {
    return count * type.size();
  }

  /** The offset of the lowest byte. */
  long start() {
    return base + type.trueLowerBound() + Math.min(0, (count - 1) * type.extent());
  }

  /** The offset past the highest byte. */
  long end() {
    return start() + Math.abs((count - 1) * type.extent()) + type.trueExtent();
  }

  /** Whether every element lies where the hardware can update it atomically. */
  boolean isAligned(int elementBytes) {
    return regionAlignment >= elementBytes
        && (type.isSolid(count)
            ? (base + type.trueLowerBound()) % elementBytes == 0
            : type.walk(base, count, (offset, _) -> offset % elementBytes == 0));
  }
}
