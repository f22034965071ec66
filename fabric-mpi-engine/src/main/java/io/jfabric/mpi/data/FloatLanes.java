package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The reduction loops on {@code float}. */
final class FloatLanes implements Lanes {
  private static final ValueLayout.OfFloat LAYOUT = ValueLayout.JAVA_FLOAT_UNALIGNED;

  private float[] left = {};
  private float[] right = {};
  private int count;

  @Override
  public void load(
      MemorySegment first, long firstAt, MemorySegment second, long secondAt, int bytes) {
    count = bytes / Float.BYTES;
    if (left.length < count) {
      left = new float[count];
      right = new float[count];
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

  private static void apply(Operator operator, float[] a, float[] b, int n) {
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
      default -> throw new IllegalArgumentException(operator + " does not apply to float");
    }
  }

  @Override
  public void multiplyComplex() {
    for (int i = 0; i < count; i += 2) {
      float real = left[i] * right[i] - left[i + 1] * right[i + 1];
      left[i + 1] = left[i] * right[i + 1] + left[i + 1] * right[i];
      left[i] = real;
    }
  }
}
