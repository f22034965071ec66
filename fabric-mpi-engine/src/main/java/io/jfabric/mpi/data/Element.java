package io.jfabric.mpi.data;

import java.nio.ByteBuffer;

/** What the predefined datatypes are made of. A pair is a value and then an {@code int} index. */
public enum Element {
  BYTE(1),
  CHAR(2),
  SHORT(2),
  BOOLEAN(1),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8),
  FLOAT_COMPLEX(8),
  DOUBLE_COMPLEX(16),
  INT2(8),
  SHORT_INT(6),
  LONG_INT(12),
  FLOAT_INT(8),
  DOUBLE_INT(12);

  private final int packedBytes;

  Element(int packedBytes) {
    this.packedBytes = packedBytes;
  }

  /** The size without padding. */
  public int packedBytes() {
    return packedBytes;
  }

  /** The primitive of a complex number's parts or of a pair's value; otherwise this. */
  public Element primitive() {
    return switch (this) {
      case FLOAT_COMPLEX, FLOAT_INT -> FLOAT;
      case DOUBLE_COMPLEX, DOUBLE_INT -> DOUBLE;
      case INT2 -> INT;
      case SHORT_INT -> SHORT;
      case LONG_INT -> LONG;
      default -> this;
    };
  }

  public boolean isPair() {
    return compareTo(INT2) >= 0;
  }

  public boolean isComplex() {
    return this == FLOAT_COMPLEX || this == DOUBLE_COMPLEX;
  }

  public boolean isInteger() {
    return compareTo(LONG) <= 0;
  }

  /** Orders two values of this primitive, which is one that pairs have, at one byte offset. */
  public int compare(ByteBuffer left, ByteBuffer right, int at) {
    return switch (this) {
      case SHORT -> Short.compare(left.getShort(at), right.getShort(at));
      case INT -> Integer.compare(left.getInt(at), right.getInt(at));
      case LONG -> Long.compare(left.getLong(at), right.getLong(at));
      // Adding zero makes the two zeros one value.
      case FLOAT -> Float.compare(left.getFloat(at) + 0f, right.getFloat(at) + 0f);
      default -> Double.compare(left.getDouble(at) + 0d, right.getDouble(at) + 0d);
    };
  }

  /** The primitive of an array of one. */
  @SuppressWarnings("IfChainToSwitch") // A switch over types would spin classes at its first use.
  static Element ofArray(Object array) {
    if (array instanceof double[]) {
      return DOUBLE;
    } else if (array instanceof int[]) {
      return INT;
    } else if (array instanceof byte[]) {
      return BYTE;
    } else if (array instanceof long[]) {
      return LONG;
    } else if (array instanceof float[]) {
      return FLOAT;
    } else if (array instanceof char[]) {
      return CHAR;
    }
    return array instanceof short[] ? SHORT : BOOLEAN;
  }

  /** An array of this primitive. */
  public Object newArray(int length) {
    return switch (this) {
      case CHAR -> new char[length];
      case SHORT -> new short[length];
      case BOOLEAN -> new boolean[length];
      case INT -> new int[length];
      case LONG -> new long[length];
      case FLOAT -> new float[length];
      case DOUBLE -> new double[length];
      default -> new byte[length];
    };
  }
}
