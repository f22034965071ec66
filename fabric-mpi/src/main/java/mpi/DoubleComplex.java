package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/**
 * A view of one {@link MPI#DOUBLE_COMPLEX} in a buffer. Indices count complex numbers. Not
 * thread-safe.
 */
public final class DoubleComplex {
  private final DoubleBuffer parts;
  private final int realAt;

  private DoubleComplex(DoubleBuffer parts, int index) {
    this.parts = parts;
    realAt = 2 * index;
  }

  /** Returns a view of the first complex number in a buffer, whatever its position. */
  public static DoubleComplex get(DoubleBuffer buffer) {
    return get(buffer, 0);
  }

  /**
   * Returns a view of one complex number in a buffer.
   *
   * @param index counts complex numbers from the buffer's start, whatever its position
   */
  public static DoubleComplex get(DoubleBuffer buffer, int index) {
    return new DoubleComplex(buffer, index);
  }

  /** Returns a view of the first complex number in an array: elements 0 and 1. */
  public static DoubleComplex get(double[] array) {
    return get(array, 0);
  }

  /**
   * Returns a view of one complex number in an array: elements {@code 2 * index} and {@code 2 *
   * index + 1}.
   */
  public static DoubleComplex get(double[] array, int index) {
    return new DoubleComplex(DoubleBuffer.wrap(array), index);
  }

  /**
   * Returns a view of the complex number at a byte buffer's position, in the buffer's byte order.
   */
  public static DoubleComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /**
   * Returns a view of one complex number in a byte buffer, in the buffer's byte order.
   *
   * @param index counts complex numbers from the buffer's position
   */
  public static DoubleComplex get(ByteBuffer buffer, int index) {
    return new DoubleComplex(
        buffer.duplicate().limit(buffer.capacity()).order(buffer.order()).asDoubleBuffer(), index);
  }

  /** Reads the real part. */
  public double getReal() {
    return parts.get(realAt);
  }

  /** Reads the imaginary part. */
  public double getImag() {
    return parts.get(realAt + 1);
  }

  /** Writes the real part to the underlying buffer or array. */
  public void putReal(double real) {
    parts.put(realAt, real);
  }

  /** Writes the imaginary part to the underlying buffer or array. */
  public void putImag(double imag) {
    parts.put(realAt + 1, imag);
  }

  /** Returns the underlying memory from this number on, for a send or receive. */
  public DoubleBuffer getBuffer() {
    return realAt == 0 ? parts : MPI.slice(parts, realAt);
  }
}
