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

  /**
   * As {@link MemorySegment#copy}. The branches are alike on purpose: the compiler keeps a type
   * profile for each. The second is for mapped segments. They also make the method too long to be
   * inlined, so it is compiled once, and not at a depth where the JDK's accessors no longer are.
   */
  @SuppressWarnings("DuplicateBranches")
  public static void copy(
      MemorySegment source, long from, MemorySegment target, long to, long bytes) {
    if (bytes != Long.BYTES) {
      MemorySegment.copy(source, JAVA_BYTE, from, target, JAVA_BYTE, to, bytes);
      return;
    }
    long word;
    if (source.getClass() == NATIVE) {
      word = source.get(JAVA_LONG_UNALIGNED, from);
    } else if (NATIVE.isInstance(source)) {
      word = source.get(JAVA_LONG_UNALIGNED, from);
    } else if (source.getClass() == DOUBLES) {
      word = source.get(JAVA_LONG_UNALIGNED, from);
    } else if (source.getClass() == BYTES) {
      word = source.get(JAVA_LONG_UNALIGNED, from);
    } else if (source.getClass() == INTS) {
      word = source.get(JAVA_LONG_UNALIGNED, from);
    } else if (source.getClass() == LONGS) {
      word = source.get(JAVA_LONG_UNALIGNED, from);
    } else if (source.getClass() == FLOATS) {
      word = source.get(JAVA_LONG_UNALIGNED, from);
    } else {
      word = source.get(JAVA_LONG_UNALIGNED, from);
    }
    if (target.getClass() == NATIVE) {
      target.set(JAVA_LONG_UNALIGNED, to, word);
    } else if (NATIVE.isInstance(target)) {
      target.set(JAVA_LONG_UNALIGNED, to, word);
    } else if (target.getClass() == DOUBLES) {
      target.set(JAVA_LONG_UNALIGNED, to, word);
    } else if (target.getClass() == BYTES) {
      target.set(JAVA_LONG_UNALIGNED, to, word);
    } else if (target.getClass() == INTS) {
      target.set(JAVA_LONG_UNALIGNED, to, word);
    } else if (target.getClass() == LONGS) {
      target.set(JAVA_LONG_UNALIGNED, to, word);
    } else if (target.getClass() == FLOATS) {
      target.set(JAVA_LONG_UNALIGNED, to, word);
    } else {
      target.set(JAVA_LONG_UNALIGNED, to, word);
    }
  }
}
