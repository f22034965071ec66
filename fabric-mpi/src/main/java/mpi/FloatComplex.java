package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/**
 * A view of one {@link MPI#FLOAT_COMPLEX} in a buffer. Indices count complex numbers. Not
 * thread-safe.
 */
public final class FloatComplex {
  private final FloatBuffer parts;
  private final int realAt;

  private FloatComplex(FloatBuffer parts, int index) {
    this.parts = parts;
    realAt = 2 * index;
  }

  /** Returns a view of the first complex number in a buffer, whatever its position. */
  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  /**
   * Returns a view of one complex number in a buffer.
   *
   * @param index counts complex numbers from the buffer's start, whatever its position
   */
  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(buffer, index);
  }

  /** Returns a view of the first complex number in an array: elements 0 and 1. */
  public static FloatComplex get(float[] array) {
    return get(array, 0);
  }

  /**
   * Returns a view of one complex number in an array: elements {@code 2 * index} and {@code 2 *
   * index + 1}.
   */
  public static FloatComplex get(float[] array, int index) {
    return new FloatComplex(FloatBuffer.wrap(array), index);
  }

  /**
   * Returns a view of the complex number at a byte buffer's position, in the buffer's byte order.
   */
  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /**
   * Returns a view of one complex number in a byte buffer, in the buffer's byte order.
   *
   * @param index counts complex numbers from the buffer's position
   */
  public static FloatComplex get(ByteBuffer buffer, int index) {
    return new FloatComplex(
        buffer.duplicate().limit(buffer.capacity()).order(buffer.order()).asFloatBuffer(), index);
  }

  /** Reads the real part. */
  public float getReal() {
    return parts.get(realAt);
  }

  /** Reads the imaginary part. */
  public float getImag() {
    return parts.get(realAt + 1);
  }

  /** Writes the real part to the underlying buffer or array. */
  public void putReal(float real) {
    parts.put(realAt, real);
  }

  /** Writes the imaginary part to the underlying buffer or array. */
  public void putImag(float imag) {
    parts.put(realAt + 1, imag);
  }

  /** Returns the underlying memory from this number on, for a send or receive. */
  public FloatBuffer getBuffer() {
    return realAt == 0 ? parts : MPI.slice(parts, realAt);
  }
}
