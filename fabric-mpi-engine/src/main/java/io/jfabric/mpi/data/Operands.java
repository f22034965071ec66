package io.jfabric.mpi.data;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Copies the operands of a user's function between buffers and arrays. */
public final class Operands {
  private Operands() {}

  /** The whole elements that remain in a buffer, as an array of a primitive. */
  public static Object toArray(ByteBuffer buffer, Element primitive) {
    Object array = primitive.newArray(buffer.remaining() / primitive.packedBytes());
    View view = requireNonNull(View.of(array));
    view.write(0, MemorySegment.ofBuffer(buffer), 0, view.byteSize());
    return array;
  }

  /** Copies an array of primitives to a buffer's position. */
  public static void fromArray(Object array, ByteBuffer buffer) {
    View view = requireNonNull(View.of(array));
    view.read(0, MemorySegment.ofBuffer(buffer), 0, view.byteSize());
  }
}
