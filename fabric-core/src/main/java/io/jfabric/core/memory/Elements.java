package io.jfabric.core.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.jfabric.internal.Buffers;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** Reads and writes elements of 1, 2, 4 or 8 bytes, in native order and at any alignment. */
final class Elements {
  private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

  private Elements() {}

  /** The element's bits, zero-extended. */
  static long get(MemorySegment segment, long offset, int size) {
    return switch (size) {
      case 1 -> Byte.toUnsignedLong(segment.get(JAVA_BYTE, offset));
      case 2 -> Short.toUnsignedLong(segment.get(JAVA_SHORT_UNALIGNED, offset));
      case 4 -> Integer.toUnsignedLong(segment.get(JAVA_INT_UNALIGNED, offset));
      default -> segment.get(JAVA_LONG_UNALIGNED, offset);
    };
  }

  static void set(MemorySegment segment, long offset, int size, long bits) {
    switch (size) {
      case 1 -> segment.set(JAVA_BYTE, offset, (byte) bits);
      case 2 -> segment.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
      case 4 -> segment.set(JAVA_INT_UNALIGNED, offset, (int) bits);
      default -> segment.set(JAVA_LONG_UNALIGNED, offset, bits);
    }
  }

  /** As for a segment; the element may straddle two parts. */
  static long get(Buffers buffers, long position, int size) {
    int part = buffers.partAt(position);
    long within = position - buffers.startOf(part);
    if (within + size <= buffers.length(part)) {
      return get(buffers.segment(part), buffers.offset(part) + within, size);
    }
    long bits = 0;
    for (int i = 0; i < size; i++) {
      bits |= get(buffers, position + i, 1) << shiftOf(i, 1, size);
    }
    return bits;
  }

  static void set(Buffers buffers, long position, int size, long bits) {
    int part = buffers.partAt(position);
    long within = position - buffers.startOf(part);
    if (within + size <= buffers.length(part)) {
      set(buffers.segment(part), buffers.offset(part) + within, size, bits);
      return;
    }
    for (int i = 0; i < size; i++) {
      set(buffers, position + i, 1, bits >>> shiftOf(i, 1, size));
    }
  }

  /** Where, in the bits of a word, lies a field that starts at one of its bytes. */
  static int shiftOf(int byteIndex, int fieldBytes, int wordBytes) {
    return Byte.SIZE * (LITTLE_ENDIAN ? byteIndex : wordBytes - fieldBytes - byteIndex);
  }

  static long maskOf(int size) {
    return -1L >>> (Long.SIZE - Byte.SIZE * size);
  }
}
