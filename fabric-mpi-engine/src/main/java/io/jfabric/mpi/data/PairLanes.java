package io.jfabric.mpi.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The reduction loop on packed pairs of a value and an index. */
final class PairLanes implements Lanes {
  private final Element value;
  private final int pairBytes;
  private ByteBuffer left = ByteBuffer.allocate(0);
  private ByteBuffer right = left;
  private int length;

  PairLanes(Element pair) {
    value = pair.primitive();
    pairBytes = pair.packedBytes();
  }

  @Override
  public void load(
      MemorySegment first, long firstAt, MemorySegment second, long secondAt, int bytes) {
    length = bytes;
    if (left.capacity() < bytes) {
      left = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
      right = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }
    MemorySegment.copy(first, JAVA_BYTE, firstAt, left.array(), 0, bytes);
    MemorySegment.copy(second, JAVA_BYTE, secondAt, right.array(), 0, bytes);
  }

  /** A pair wins by its value, and between equal values by the lower index. */
  @Override
  public void apply(Operator operator) {
    int sign = operator == Operator.MAXLOC ? 1 : -1;
    int indexAt = value.packedBytes();
    for (int at = 0; at < length; at += pairBytes) {
      int order = sign * value.compare(left, right, at);
      if (order < 0 || (order == 0 && right.getInt(at + indexAt) < left.getInt(at + indexAt))) {
        System.arraycopy(right.array(), at, left.array(), at, pairBytes);
      }
    }
  }

  @Override
  public void store(MemorySegment out, long at) {
    MemorySegment.copy(left.array(), 0, out, JAVA_BYTE, at, length);
  }
}
