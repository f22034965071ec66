package io.jfabric.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Copies between segments without the cliff that small {@link MemorySegment#copy} calls fall off
 * once a JVM has used several kinds of segment: one word goes through a branch for each kind, and
 * anything else as a copy of elements, which asks each segment for its memory only once.
 */
public final class FastCopy {

  private static final Class<?> NATIVE = MemorySegment.NULL.getClass();
  private static final Class<?> BYTES = MemorySegment.ofArray(new byte[0]).getClass();
  private static final Class<?> INTS = MemorySegment.ofArray(new int[0]).getClass();
  private static final Class<?> LONGS = MemorySegment.ofArray(new long[0]).getClass();
  private static final Class<?> FLOATS = MemorySegment.ofArray(new float[0]).getClass();
  private static final Class<?> DOUBLES = MemorySegment.ofArray(new double[0]).getClass();

  private FastCopy() {}

  /** As {@link MemorySegment#copy}. */
  public static void copy(
      MemorySegment source, long from, MemorySegment target, long to, long bytes) {
    if (bytes == Long.BYTES) {
      putWord(target, to, word(source, from));
    } else {
      MemorySegment.copy(source, JAVA_BYTE, from, target, JAVA_BYTE, to, bytes);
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
    } else if (segment.getClass() == INTS) {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    } else if (segment.getClass() == LONGS) {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    } else if (segment.getClass() == FLOATS) {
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
    } else if (segment.getClass() == INTS) {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    } else if (segment.getClass() == LONGS) {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    } else if (segment.getClass() == FLOATS) {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    } else {
      segment.set(JAVA_LONG_UNALIGNED, offset, word);
    }
  }
}
