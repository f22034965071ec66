package io.jfabric.mpi.data;

import java.lang.foreign.MemorySegment;

/** Two arrays, which hold a block of each operand. */
interface Lanes {
  static Lanes of(Element element) {
    if (element.isPair()) {
      return new PairLanes(element);
    }
    return switch (element.primitive()) {
      case DOUBLE -> new DoubleLanes();
      case FLOAT -> new FloatLanes();
      case LONG -> new LongLanes();
      case INT -> new IntLanes();
      default -> new NarrowLanes(element);
    };
  }

  void load(MemorySegment first, long firstAt, MemorySegment second, long secondAt, int bytes);

  /** Combines the second block into the first. */
  void apply(Operator operator);

  /** Multiplies the first block by the second, each pair of lanes being one complex number. */
  default void multiplyComplex() {
    throw new UnsupportedOperationException("complex numbers have floating-point parts");
  }

  /** Writes the first block out. */
  void store(MemorySegment out, long at);
}
