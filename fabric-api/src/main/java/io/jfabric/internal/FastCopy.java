package io.jfabric.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Copies between segments without the cliff that small {@link MemorySegment#copy} calls fall off
 * once a JVM has used several kinds of segment: a short copy goes word by word, through a call site
 * for each kind.
 */
public final class FastCopy {
  private static final int MAX_WORDWISE_BYTES = 48;

  private static final Class<?> NATIVE = MemorySegment.NULL.getClass();
  private static final Class<?> BYTES = MemorySegment.ofArray(new byte[0]).getClass();
  private static final Class<?> INTS = MemorySegment.ofArray(new int[0]).getClass();
  private static final Class<?> LONGS = MemorySegment.ofArray(new long[0]).getClass();
  private static final Class<?> DOUBLES = MemorySegment.ofArray(new double[0]).getClass();

  private FastCopy() {}

  /**
   * As {@link MemorySegment#copy}, but the ranges must not overlap, and one that fails may have
   * copied a part.
   */
  public static void copy(
      MemorySegment source,
      long sourceOffset,
      MemorySegment target,
      long targetOffset,
      long bytes) {
    if (bytes == Long.BYTES) {
      putWord(target, targetOffset, word(source, sourceOffset));
    } else if (bytes > Long.BYTES && bytes <= MAX_WORDWISE_BYTES) {
      copyWords(source, sourceOffset, target, targetOffset, (int) bytes);
    } else if (bytes != 0) {
      MemorySegment.copy(source, sourceOffset, target, targetOffset, bytes);
    }
  }

  /** The last word overlaps the one before it, where the length is no multiple of 8. */
  private static void copyWords(
      MemorySegment source, long sourceOffset, MemorySegment target, long targetOffset, int bytes) {
    for (int done = 0; done < bytes; done += Long.BYTES) {
      int at = Math.min(done, bytes - Long.BYTES);
      putWord(target, targetOffset + at, word(source, sourceOffset + at));
    }
  }

  // The branches are alike on purpose: the compiler keeps a type profile for each. The second is
  // for mapped segments.
  @SuppressWarnings("DuplicateBranches")
  private static long word(MemorySegment segment, long offset) {
    if (segment.getClass() == NATIVE) {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    } else if (NATIVE.isInstance(segment)) {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    } else if (segment.getClass() == DOUBLES) {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    } else if (segment.getClass() == BYTES) {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    } else if (segment.getClass() == LONGS) {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    } else if (segment.getClass() == INTS) {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    } else {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    }
  }

  @SuppressWarnings("DuplicateBranches")
  private static void putWord(MemorySegment segment, long offset, long word) {
    if (segment.getClass() == NATIVE) {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    } else if (NATIVE.isInstance(segment)) {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    } else if (segment.getClass() == DOUBLES) {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    } else if (segment.getClass() == BYTES) {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    } else if (segment.getClass() == LONGS) {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    } else if (segment.getClass() == INTS) {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    } else {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    }
  }
}
