package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;

/**
 * Applies a predefined operator, a block at a time. The JIT vectorises a loop over two arrays at
 * one index but not one over segments that might overlap, so each block passes through a pair of
 * arrays that stay in the first-level cache. Reusable; not thread-safe.
 */
public final class BuiltinCombiner implements Combiner {
  private static final int MAX_BLOCK_BYTES = 4096;

  private Operator operator = Operator.SUM;
  private Element element = Element.INT;
  private Lanes lanes = Lanes.of(Element.INT);
  private int blockBytes = MAX_BLOCK_BYTES;

  /** Chooses an operator that {@linkplain Operator#appliesTo applies to} the element. */
  public BuiltinCombiner set(Operator newOperator, Element newElement) {
    if (newElement != element) {
      element = newElement;
      lanes = Lanes.of(newElement);
      blockBytes = MAX_BLOCK_BYTES - MAX_BLOCK_BYTES % newElement.packedBytes();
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
    for (long at = 0; at < bytes; at += blockBytes) {
      int length = (int) Math.min(blockBytes, bytes - at);
      lanes.load(left, leftOffset + at, right, rightOffset + at, length);
      if (operator == Operator.PROD && element.isComplex()) {
        lanes.multiplyComplex();
      } else {
        lanes.apply(operator);
      }
      lanes.store(out, outOffset + at);
    }
  }
}
