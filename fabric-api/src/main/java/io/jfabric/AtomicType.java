package io.jfabric;

/** The element of an atomic operation, in native byte order ({@code fi_datatype}). */
public enum AtomicType {
  INT8(1),
  UINT8(1),
  INT16(2),
  UINT16(2),
  INT32(4),
  UINT32(4),
  INT64(8),
  UINT64(8),
  FLOAT(4),
  DOUBLE(8);

  private final int byteSize;

  AtomicType(int byteSize) {
    this.byteSize = byteSize;
  }

  /** The size of one element, which is also the alignment of its offset in a region. */
  public int byteSize() {
    return byteSize;
  }

  /** Whether this is {@link #FLOAT} or {@link #DOUBLE}. */
  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }
}
