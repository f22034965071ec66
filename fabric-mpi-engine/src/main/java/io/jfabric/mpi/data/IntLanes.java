package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The reduction loops on {@code int}. */
final class IntLanes implements Lanes {
  private static final ValueLayout.OfInt LAYOUT = ValueLayout.JAVA_INT_UNALIGNED;

  private int[] left = {};
  private int[] right = {};
  private int count;

  @Override
  public void load(
      MemorySegment first, long firstAt, MemorySegment second, long secondAt, int bytes) {
    count = bytes / Integer.BYTES;
    if (left.length < count) {
      left = new int[count];
      right = new int[count];
    }
    MemorySegment.copy(first, LAYOUT, firstAt, left, 0, count);
    MemorySegment.copy(second, LAYOUT, secondAt, right, 0, count);
  }

  @Override
  public void store(MemorySegment out, long at) {
    MemorySegment.copy(left, 0, out, LAYOUT, at, count);
  }

  @Override
  public void apply(Operator operator) {
    apply(operator, left, right, count);
  }

  static void apply(Operator operator, int[] a, int[] b, int n) {
    switch (operator) {
      case SUM -> {
        for (int i = 0; i < n; i++) {
          a[i] += b[i];
        }
      }
      case PROD -> {
        for (int i = 0; i < n; i++) {
          a[i] *= b[i];
        }
      }
      case MAX -> {
        for (int i = 0; i < n; i++) {
          a[i] = Math.max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = 0; i < n; i++) {
          a[i] = Math.min(a[i], b[i]);
        }
      }
      case BAND -> {
        for (int i = 0; i < n; i++) {
          a[i] &= b[i];
        }
      }
      case BOR -> {
        for (int i = 0; i < n; i++) {
          a[i] |= b[i];
        }
      }
      case BXOR -> {
        for (int i = 0; i < n; i++) {
          a[i] ^= b[i];
        }
      }
      case LAND -> {
        for (int i = 0; i < n; i++) {
          a[i] = a[i] != 0 && b[i] != 0 ? 1 : 0;
        }
      }
      case LOR -> {
        for (int i = 0; i < n; i++) {
          a[i] = (a[i] | b[i]) != 0 ? 1 : 0;
        }
      }
      case LXOR -> {
        for (int i = 0; i < n; i++) {
          a[i] = (a[i] != 0) != (b[i] != 0) ? 1 : 0;
        }
      }
      default -> throw new IllegalArgumentException(operator + " does not apply to int");
    }
  }
}
