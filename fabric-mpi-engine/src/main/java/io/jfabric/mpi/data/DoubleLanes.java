package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The reduction loops on {@code double}. */
final class DoubleLanes implements Lanes {
  private static final ValueLayout.OfDouble LAYOUT = ValueLayout.JAVA_DOUBLE_UNALIGNED;

  private double[] left = {};
  private double[] right = {};
  private int count;

  @Override
  public void load(
      MemorySegment first, long firstAt, MemorySegment second, long secondAt, int bytes) {
    count = bytes / Double.BYTES;
    if (left.length < count) {
      left = new double[count];
      right = new double[count];
    }
    // One double is what solvers reduce at every step, and a bulk copy takes long to start.
    if (count == 1) {
      left[0] = first.get(LAYOUT, firstAt);
      right[0] = second.get(LAYOUT, secondAt);
    } else {
      MemorySegment.copy(first, LAYOUT, firstAt, left, 0, count);
      MemorySegment.copy(second, LAYOUT, secondAt, right, 0, count);
    }
  }

  @Override
  public void store(MemorySegment out, long at) {
    if (count == 1) {
      out.set(LAYOUT, at, left[0]);
    } else {
      MemorySegment.copy(left, 0, out, LAYOUT, at, count);
    }
  }

  @Override
  public void apply(Operator operator) {
    apply(operator, left, right, count);
  }

  private static void apply(Operator operator, double[] a, double[] b, int n) {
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
      default -> throw new IllegalArgumentException(operator + " does not apply to double");
    }
  }

  @Override
  public void multiplyComplex() {
    for (int i = 0; i < count; i += 2) {
      double real = left[i] * right[i] - left[i + 1] * right[i + 1];
      left[i + 1] = left[i] * right[i + 1] + left[i + 1] * right[i];
      left[i] = real;
    }
  }
}
