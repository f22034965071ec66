package io.jfabric.mpi.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Short runs of a buffer, end to end in an array of the buffer's own primitive. A copy between
 * segments takes longer to start than such a run takes to move between arrays, above all before it
 * is optimised. Reusable; not thread-safe.
 */
final class RunBlock {
  private final BlockArrays arrays;
  private View block = View.EMPTY;
  private Element primitive = Element.BYTE;
  private int shift;

  // The buffer is the array, or where it shows none, the segment.
  private @Nullable Object array;
  private MemorySegment segment = MemorySegment.NULL;
  private long startBytes;

  RunBlock(BlockArrays arrays) {
    this.arrays = arrays;
  }

  /** Serves a buffer from now on, and lets go of the last. */
  void bind(View buffer) {
    array = buffer.heapBase();
    segment = buffer.segment();
    startBytes = array == null ? buffer.origin() : buffer.arrayOffset(0);
    primitive = array == null ? Element.BYTE : Element.ofArray(array);
    shift = Integer.numberOfTrailingZeros(primitive.packedBytes());
  }

  /** Whether such runs consist of whole elements of the array. */
  boolean takes(long offset, long length, long stride) {
    return (((startBytes + offset) | length | stride) & ((1 << shift) - 1)) == 0;
  }

  /** Makes room for the whole elements in so many bytes, and gives their size. */
  int reserve(int bytes) {
    int elements = bytes >> shift;
    block = arrays.of(primitive, elements);
    return elements << shift;
  }

  View contents() {
    return block;
  }

  /** Copies runs from the buffer to a byte offset in this block. */
  void gather(long offset, int length, int runs, long stride, int at) {
    if (array != null) {
      int width = length >> shift;
      copy(
          array,
          indexOf(offset),
          (int) (stride >> shift),
          block.source(),
          at >> shift,
          width,
          width,
          runs);
      return;
    }
    byte[] bytes = (byte[]) block.source();
    for (int run = 0; run < runs; run++) {
      long from = startBytes + offset + run * stride;
      MemorySegment.copy(segment, JAVA_BYTE, from, bytes, at + run * length, length);
    }
  }

  /** Copies runs from a byte offset in this block to the buffer. */
  void scatter(long offset, int length, int runs, long stride, int at) {
    if (array != null) {
      int width = length >> shift;
      copy(
          block.source(),
          at >> shift,
          width,
          array,
          indexOf(offset),
          (int) (stride >> shift),
          width,
          runs);
      return;
    }
    byte[] bytes = (byte[]) block.source();
    for (int run = 0; run < runs; run++) {
      long to = startBytes + offset + run * stride;
      MemorySegment.copy(bytes, at + run * length, segment, JAVA_BYTE, to, length);
    }
  }

  private int indexOf(long offset) {
    return (int) ((startBytes + offset) >> shift);
  }

  private static void copy(
      Object from, int fromAt, int fromStep, Object to, int toAt, int toStep, int width, int runs) {
    for (int run = 0; run < runs; run++) {
      System.arraycopy(from, fromAt + run * fromStep, to, toAt + run * toStep, width);
    }
  }
}
