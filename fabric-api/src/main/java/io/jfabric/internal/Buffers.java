package io.jfabric.internal;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Parts of segments that form one run of bytes (an {@code iovec} array). Reusable. */
public final class Buffers {
  public static final int MAX_PARTS = 16;

  private static final long[] NO_RANGES = {};
  private static final MemorySegment[] NO_SEGMENTS = {};

  // The first part has fields of its own, since it is nearly always the only one.
  private MemorySegment first = MemorySegment.NULL;
  private long firstOffset;
  private long firstLength;
  private MemorySegment[] laterSegments = NO_SEGMENTS;
  private long[] laterOffsetsAndLengths = NO_RANGES;
  private int parts;
  private long totalBytes;

  public Buffers() {}

  /** Appends a part, or throws and changes nothing. */
  @SuppressWarnings("MemorySegmentReferenceEquality") // It only spares a collector barrier.
  public void add(MemorySegment segment, long offset, long length) {
    checkRange(segment, offset, length);

    if (parts == 0) {
      if (first != segment) {
        first = segment;
      }
      firstOffset = offset;
      firstLength = length;
    } else {
      addLater(segment, offset, length);
    }
    parts++;
    totalBytes += length;
  }

  /** Throws unless the part lies in the segment. */
  public static void checkRange(MemorySegment segment, long offset, long length) {
    long size = requireNonNull(segment, "segment").byteSize();
    if ((offset | length) < 0 || length > size - offset) {
      throw outside(offset, length, size);
    }
  }

  private static IndexOutOfBoundsException outside(long offset, long length, long size) {
    return new IndexOutOfBoundsException(
        length
            + " bytes at offset "
            + offset
            + " are outside a segment of "
            + size
            + " bytes; both count bytes, not elements");
  }

  private void addLater(MemorySegment segment, long offset, long length) {
    if (parts == MAX_PARTS) {
      throw new IllegalArgumentException(
          "an operation takes at most "
              + MAX_PARTS
              + " buffers and this is number "
              + (parts + 1)
              + "; pack them into fewer");
    }
    if (laterSegments.length == 0) {
      laterSegments = new MemorySegment[MAX_PARTS];
      laterOffsetsAndLengths = new long[2 * MAX_PARTS];
    }
    laterSegments[parts] = segment;
    laterOffsetsAndLengths[2 * parts] = offset;
    laterOffsetsAndLengths[2 * parts + 1] = length;
  }

  /** Appends the other's parts. */
  public void addAll(Buffers other) {
    for (int part = 0; part < other.parts; part++) {
      add(other.segment(part), other.offset(part), other.length(part));
    }
  }

  /** Empties this and lets go of the segments. */
  public void clear() {
    restart();
    first = MemorySegment.NULL;
  }

  /** Empties this, but holds on to the first segment, which is likely to be added again. */
  public void restart() {
    if (parts > 1) {
      Arrays.fill(laterSegments, MemorySegment.NULL);
    }
    firstOffset = firstLength = totalBytes = 0;
    parts = 0;
  }

  public int parts() {
    return parts;
  }

  public long totalBytes() {
    return totalBytes;
  }

  /** A part's segment. Part 0 of an empty run is an empty segment. */
  public MemorySegment segment(int part) {
    if (part == 0) {
      return parts == 0 ? MemorySegment.NULL : first;
    }
    return laterSegments[part];
  }

  public long offset(int part) {
    return part == 0 ? firstOffset : laterOffsetsAndLengths[2 * part];
  }

  public long length(int part) {
    return part == 0 ? firstLength : laterOffsetsAndLengths[2 * part + 1];
  }

  /** The part that holds a position, which must be less than {@link #totalBytes()}. */
  public int partAt(long position) {
    int part = 0;
    for (long end = firstLength; end <= position; end += length(part)) {
      part++;
    }
    return part;
  }

  /** The position of a part's first byte. */
  public long startOf(int part) {
    long start = 0;
    for (int earlier = 0; earlier < part; earlier++) {
      start += length(earlier);
    }
    return start;
  }

  /** Whether no part's arena has been closed. */
  public boolean isAlive() {
    for (int part = 0; part < parts; part++) {
      if (!segment(part).scope().isAlive()) {
        return false;
      }
    }
    return true;
  }
}
