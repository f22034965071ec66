package io.jfabric.mpi.comm;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.data.Combiner;
import io.jfabric.mpi.data.Packer;
import io.jfabric.mpi.data.ScratchPool;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Applies a user's function to packed items, which it lays out as their datatype says. */
final class UserCombiner implements Combiner {
  private static final long BATCH_BYTES = 1 << 28;

  private final OpState.Function function;
  private final DatatypeState datatype;
  private final TypeMap layout;
  private final long uncutBytes;
  private final ScratchPool operands;
  private final Packer packer = new Packer();

  UserCombiner(
      OpState.Function function,
      DatatypeState datatype,
      TypeMap layout,
      long uncutBytes,
      ScratchPool operands) {
    this.uncutBytes = uncutBytes;
    this.operands = operands;
    this.function = function;
    this.datatype = datatype;
    this.layout = layout;
  }

  @Override
  public long itemBytes() {
    return uncutBytes;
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
    long batchItems = Math.max(1, BATCH_BYTES / Math.max(Math.abs(layout.extent()), layout.size()));
    for (long at = 0; at < bytes; at += batchItems * layout.size()) {
      int count = (int) Math.min(batchItems, (bytes - at) / layout.size());
      long reach = (count - 1) * layout.extent();
      long base = OpState.firstItemOffset(layout, count);
      long end =
          Math.max(
              count * layout.extent(),
              layout.trueLowerBound() + layout.trueExtent() + Math.max(0, reach));
      int capacity = Math.toIntExact(base + end);
      MemorySegment first = operands.take(capacity);
      MemorySegment second = operands.take(capacity);
      ByteBuffer in = laidOut(left, leftOffset + at, first.asSlice(0, capacity), base, count);
      ByteBuffer inOut = laidOut(right, rightOffset + at, second.asSlice(0, capacity), base, count);
      datatype.apply(function, in, inOut, count);
      packer.pack(requireNonNull(View.of(inOut)), base, count, layout, out, outOffset + at);
      operands.give(first);
      operands.give(second);
    }
  }

  private ByteBuffer laidOut(
      MemorySegment packed, long at, MemorySegment operand, long base, int count) {
    packer.unpack(
        packed, at, count * layout.size(), requireNonNull(View.of(operand)), base, count, layout);
    return operand.asByteBuffer().order(ByteOrder.nativeOrder());
  }
}
