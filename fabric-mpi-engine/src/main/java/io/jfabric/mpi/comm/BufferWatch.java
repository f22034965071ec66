package io.jfabric.mpi.comm;

import io.jfabric.mpi.data.Packer;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Label;
import java.lang.foreign.MemorySegment;
import java.util.zip.CRC32C;

/** The items of a non-blocking send or receive as they were at one moment, for a checking tool. */
public final class BufferWatch {
  private static final int PIECE_BYTES = 4096;
  private static final int MAX_PACKED_BYTES = 16 << 20;

  private final Label label;
  private final View view;
  private final int count;
  private final TypeMap type;
  private final long checksum;

  public BufferWatch(Label label, View view, int count, TypeMap type) {
    this.label = label;
    this.view = view;
    this.count = count;
    this.type = type;
    checksum = checksum();
  }

  public Label label() {
    return label;
  }

  boolean hasChanged() {
    return view.isAccessible() && checksum() != checksum;
  }

  private long checksum() {
    CRC32C sum = new CRC32C();
    long bytes = count * type.size();
    if (!type.isSolid(count) && bytes <= MAX_PACKED_BYTES) {
      // Short runs pack several times faster than they are read one by one.
      byte[] packed = new byte[(int) bytes];
      new Packer().pack(view, 0, count, type, MemorySegment.ofArray(packed), 0);
      sum.update(packed);
      return sum.getValue();
    }
    byte[] piece = new byte[(int) Math.min(PIECE_BYTES, bytes)];
    MemorySegment copy = MemorySegment.ofArray(piece);
    type.walk(
        0,
        count,
        (offset, length) -> {
          for (long at = 0; at < length; at += piece.length) {
            int taken = (int) Math.min(piece.length, length - at);
            view.read(offset + at, copy, 0, taken);
            sum.update(piece, 0, taken);
          }
          return true;
        });
    return sum.getValue();
  }
}
