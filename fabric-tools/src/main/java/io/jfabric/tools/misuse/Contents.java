package io.jfabric.tools.misuse;

import io.jfabric.internal.Buffers;
import io.jfabric.internal.FastCopy;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import java.util.zip.CRC32C;

/** Fingerprints the bytes of operations, one at a time. */
public final class Contents {
  private static final int PIECE_BYTES = 8 << 10;

  // The checksum takes no segment, and not every segment can be seen as a ByteBuffer.
  private final byte[] piece = new byte[PIECE_BYTES];
  private final MemorySegment pieceSegment = MemorySegment.ofArray(piece);
  private final CRC32C checksum = new CRC32C();

  /** Empty if the memory is freed, or confined to another thread. */
  public OptionalLong hash(Buffers buffers) {
    return hash(buffers, Long.MAX_VALUE);
  }

  /** Of so many bytes at the start of each part. */
  OptionalLong hash(Buffers buffers, long mostBytes) {
    checksum.reset();
    try {
      for (int part = 0; part < buffers.parts(); part++) {
        add(buffers.segment(part), buffers.offset(part), Math.min(buffers.length(part), mostBytes));
      }
    } catch (IllegalStateException | WrongThreadException unreadable) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(checksum.getValue());
  }

  private void add(MemorySegment segment, long offset, long bytes) {
    for (long done = 0; done < bytes; done += PIECE_BYTES) {
      int taken = (int) Math.min(PIECE_BYTES, bytes - done);
      FastCopy.copy(segment, offset + done, pieceSegment, 0, taken);
      checksum.update(piece, 0, taken);
    }
  }
}
