package io.jfabric.core.stream;

import io.jfabric.core.spi.BulkPiece;
import io.jfabric.internal.FastCopy;
import java.lang.foreign.MemorySegment;

/**
 * A frame's payload as a piece of a stream, for links without a bulk lane. Re-aimed for each frame.
 */
final class FramePiece implements BulkPiece {
  private MemorySegment payload = MemorySegment.NULL;
  private long position;
  private long end;

  FramePiece wrap(MemorySegment payload, long offset, int bytes) {
    this.payload = payload;
    position = offset;
    end = offset + bytes;
    return this;
  }

  @Override
  public long remainingBytes() {
    return end - position;
  }

  @Override
  public long readInto(MemorySegment target, long offset, long maxBytes) {
    long bytes = Math.min(maxBytes, remainingBytes());
    FastCopy.copy(payload, position, target, offset, bytes);
    return skip(bytes);
  }

  @Override
  public long skip(long maxBytes) {
    long bytes = Math.min(maxBytes, remainingBytes());
    position += bytes;
    return bytes;
  }
}
