package io.jfabric.mpi.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The primitives of one and two bytes, widened so that the loops on {@code int} serve them. */
final class NarrowLanes implements Lanes {
  private final int widthBytes;
  private final int signMask;
  private byte[] bytes = {};
  private short[] shorts = {};
  private int[] left = {};
  private int[] right = {};
  private int count;

  NarrowLanes(Element primitive) {
    widthBytes = primitive.packedBytes();
    signMask =
        switch (primitive) {
          case BYTE -> 0xFF;
          case CHAR -> 0xFFFF;
          default -> -1;
        };
  }

  @Override
  public void load(
      MemorySegment first, long firstAt, MemorySegment second, long secondAt, int length) {
    count = length / widthBytes;
    if (left.length < count) {
      bytes = new byte[count];
      shorts = new short[count];
      left = new int[count];
      right = new int[count];
    }
    widen(first, firstAt, left);
    widen(second, secondAt, right);
  }

  private void widen(MemorySegment from, long at, int[] wide) {
    if (widthBytes == 1) {
      MemorySegment.copy(from, JAVA_BYTE, at, bytes, 0, count);
      for (int i = 0; i < count; i++) {
        wide[i] = bytes[i] & signMask;
      }
    } else {
      MemorySegment.copy(from, JAVA_SHORT_UNALIGNED, at, shorts, 0, count);
      for (int i = 0; i < count; i++) {
        wide[i] = shorts[i] & signMask;
      }
    }
  }

  @Override
  public void apply(Operator operator) {
    IntLanes.apply(operator, left, right, count);
  }

  @Override
  public void store(MemorySegment out, long at) {
    if (widthBytes == 1) {
      for (int i = 0; i < count; i++) {
        bytes[i] = (byte) left[i];
      }
      MemorySegment.copy(bytes, 0, out, JAVA_BYTE, at, count);
    } else {
      for (int i = 0; i < count; i++) {
        shorts[i] = (short) left[i];
      }
      MemorySegment.copy(shorts, 0, out, JAVA_SHORT_UNALIGNED, at, count);
    }
  }
}
