package io.jfabric.mpi.data;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Applies a predefined operator, a block at a time. The JIT vectorises a loop over two arrays at
 * one index but not one over segments that might overlap, so each block passes through a pair of
 * arrays that stay in the first-level cache. Reusable; not thread-safe.
 */
public final class BuiltinCombiner implements Combiner {
  private static final int BLOCK_BYTES = 4096;

  private Operator operator = Operator.SUM;
  private Element element = Element.INT;
  private Lanes lanes = Lanes.of(Element.INT);

  /** Chooses an operator that {@linkplain Operator#appliesTo applies to} the element. */
  public BuiltinCombiner set(Operator newOperator, Element newElement) {
    if (newElement != element) {
      element = newElement;
      lanes = Lanes.of(newElement.primitive());
    }
    if (newOperator != operator) {
      operator = newOperator;
    }
    return this;
  }

  @Override
  public long itemBytes() {
    return element.packedBytes();
  }

  @Override
  public void combine(
      MemorySegment left,
      long leftOffset,
      MemorySegment right,
      long rightOffset,
      MemorySegment out,
      long outOffset,
      long bytes) {
    if (element.isPair()) {
      for (long at = 0; at < bytes; at += itemBytes()) {
        if (prefers(left, leftOffset + at, right, rightOffset + at)) {
          MemorySegment.copy(left, leftOffset + at, out, outOffset + at, itemBytes());
        } else {
          MemorySegment.copy(right, rightOffset + at, out, outOffset + at, itemBytes());
        }
      }
      return;
    }
    for (long at = 0; at < bytes; at += BLOCK_BYTES) {
      int length = (int) Math.min(BLOCK_BYTES, bytes - at);
      lanes.load(left, leftOffset + at, right, rightOffset + at, length);
      if (operator == Operator.PROD && element.isComplex()) {
        lanes.multiplyComplex();
      } else {
        lanes.apply(operator);
      }
      lanes.store(out, outOffset + at);
    }
  }

  /** Whether the left pair wins: by its value, and between equal values by the lower index. */
  private boolean prefers(MemorySegment left, long leftAt, MemorySegment right, long rightAt) {
    Element value = element.primitive();
    int order =
        value.isInteger()
            ? Long.compare(integer(value, left, leftAt), integer(value, right, rightAt))
            : Double.compare(real(value, left, leftAt), real(value, right, rightAt));
    if (order != 0) {
      return (order > 0) == (operator == Operator.MAXLOC);
    }
    return left.get(JAVA_INT_UNALIGNED, leftAt + value.packedBytes())
        <= right.get(JAVA_INT_UNALIGNED, rightAt + value.packedBytes());
  }

  private static long integer(Element value, MemorySegment from, long at) {
    return switch (value) {
      case SHORT -> from.get(JAVA_SHORT_UNALIGNED, at);
      case INT -> from.get(JAVA_INT_UNALIGNED, at);
      default -> from.get(JAVA_LONG_UNALIGNED, at);
    };
  }

  // Adding zero makes the two zeros one value.
  private static double real(Element value, MemorySegment from, long at) {
    return 0.0
        + (value == Element.FLOAT
            ? from.get(ValueLayout.JAVA_FLOAT_UNALIGNED, at)
            : from.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, at));
  }
}
