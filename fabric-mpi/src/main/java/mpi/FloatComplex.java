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

  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(buffer, index);
  }

  public static FloatComplex get(float[] array) {
    return get(array, 0);
  }

  public static FloatComplex get(float[] array, int index) {
    return new FloatComplex(FloatBuffer.wrap(array), index);
  }

  /** The number at the buffer's position. */
  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /** A number, counted from the buffer's position. */
  public static FloatComplex get(ByteBuffer buffer, int index) {
    return new FloatComplex(
        buffer.duplicate().limit(buffer.capacity()).order(buffer.order()).asFloatBuffer(), index);
  }

  public float getReal() {
    return parts.get(realAt);
  }

  public float getImag() {
    return parts.get(realAt + 1);
  }

  public void putReal(float real) {
    parts.put(realAt, real);
  }

  public void putImag(float imag) {
    parts.put(realAt + 1, imag);
  }

  /** The buffer from this number on. */
  public FloatBuffer getBuffer() {
    return realAt == 0 ? parts : MPI.slice(parts, realAt);
  }
}
