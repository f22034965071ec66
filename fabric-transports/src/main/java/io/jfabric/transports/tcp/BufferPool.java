package io.jfabric.transports.tcp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/**
 * A device's native memory for bytes on their way to and from sockets. A link holds a buffer only
 * while it has such bytes, so an idle peer costs none.
 */
final class BufferPool {
  /** The longest bulk piece that is copied. */
  static final int COPIED_PIECE_BYTES = 128 << 10;

  /** Holds any frame, or such a piece behind the headers that lead to it. */
  static final int SMALL_BYTES = COPIED_PIECE_BYTES + 256;

  /** Holds any bulk piece, behind a small buffer's content. */
  static final int LARGE_BYTES = SMALL_BYTES + Records.MAX_PIECE_BYTES;

  /** The same memory twice: for the core, and for sockets. */
  record Buffer(MemorySegment segment, ByteBuffer bytes) {
    static final Buffer NONE = new Buffer(MemorySegment.NULL, ByteBuffer.allocate(0));

    int capacity() {
      return bytes.capacity();
    }

    ByteBuffer window(int from, int to) {
      return bytes.limit(to).position(from);
    }
  }

  private final Arena arena = Arena.ofShared();
  private final ArrayDeque<Buffer> small = new ArrayDeque<>();
  private final ArrayDeque<Buffer> large = new ArrayDeque<>();

  Buffer take(int leastBytes) {
    boolean fitsSmall = leastBytes <= SMALL_BYTES;
    Buffer spare = (fitsSmall ? small : large).pollLast();
    return spare != null ? spare : allocate(fitsSmall ? SMALL_BYTES : LARGE_BYTES);
  }

  private Buffer allocate(int bytes) {
    MemorySegment segment = arena.allocate(bytes, 64);
    return new Buffer(segment, segment.asByteBuffer());
  }

  void giveBack(Buffer buffer) {
    if (buffer != Buffer.NONE) {
      (buffer.capacity() == SMALL_BYTES ? small : large).addLast(buffer);
    }
  }

  void close() {
    arena.close();
  }
}
