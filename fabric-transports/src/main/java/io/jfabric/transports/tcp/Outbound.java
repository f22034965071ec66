package io.jfabric.transports.tcp;

import io.jfabric.internal.FastCopy;
import io.jfabric.transports.tcp.BufferPool.Buffer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The writing half of a link. Records gather in a buffer until it is flushed. If the kernel does
 * not take them all, the link is blocked, and takes nothing more until the buffer is empty.
 */
final class Outbound {
  /** Below this, a copy is cheaper than a system call of its own. */
  private static final int LEAST_DIRECT_BYTES = 32 << 10;

  private final SocketChannel socket;
  private final BufferPool pool;
  private final SegmentViews views;
  private Buffer buffer = Buffer.NONE;
  private int start;
  private int end;
  private long recordsTaken;
  private long recordsTransmitted;
  private boolean blocked;
  private @Nullable IOException failure;

  Outbound(SocketChannel socket, BufferPool pool, SegmentViews views) {
    this.socket = socket;
    this.pool = pool;
    this.views = views;
  }

  boolean isEmpty() {
    return end == 0;
  }

  @Nullable IOException failure() {
    return failure;
  }

  long recordsTaken() {
    return recordsTaken;
  }

  /** How many records the kernel has taken whole. */
  long recordsTransmitted() {
    return recordsTransmitted;
  }

  /** Adds a frame, unless the link is blocked. */
  boolean append(long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    if (!makeRoom(Records.frameBytes(headerWords, bytes))) {
      return false;
    }
    MemorySegment out = buffer.segment();
    int at = end;
    out.set(Records.WORD, at, Records.prefix(headerWords, bytes));
    at += Records.PREFIX_BYTES;
    for (int word = 0; word < headerWords; word++, at += Long.BYTES) {
      out.set(Records.WORD, at, header[word]);
    }
    if (bytes > 0) {
      FastCopy.copy(payload, offset, out, at, bytes);
    }
    // Only now, since the copy throws if the payload's arena has been closed.
    end = at + bytes;
    recordsTaken++;
    return true;
  }

  /** Adds a bulk piece and returns its length, or 0 if the link is blocked. */
  int push(long transferId, MemorySegment source, long offset, long bytes) {
    if (source.isNative() && bytes >= LEAST_DIRECT_BYTES) {
      return pushDirectly(
          transferId, source, offset, (int) Math.min(bytes, Records.MAX_PIECE_BYTES));
    }
    int pieceBytes = (int) Math.min(bytes, BufferPool.COPIED_PIECE_BYTES);
    if (!makeRoom(Records.PIECE_HEADER_BYTES + pieceBytes)) {
      return 0;
    }
    FastCopy.copy(
        source, offset, buffer.segment(), (long) end + Records.PIECE_HEADER_BYTES, pieceBytes);
    appendPieceHeader(transferId, pieceBytes);
    end += pieceBytes;
    recordsTaken++;
    return pieceBytes;
  }

  /** The header goes in a write of its own, because the JDK allocates for a gathering one. */
  private int pushDirectly(long transferId, MemorySegment source, long offset, int pieceBytes) {
    if (!source.scope().isAlive()) {
      throw new IllegalStateException("the buffer's arena has been closed");
    }
    ByteBuffer piece = views.of(source, offset, pieceBytes);
    if (!makeRoom(Records.PIECE_HEADER_BYTES)) {
      return 0;
    }
    appendPieceHeader(transferId, pieceBytes);
    try {
      if (flush()) {
        write(piece);
      }
      if (piece.hasRemaining()) {
        keep(piece);
      }
    } catch (IllegalStateException e) {
      // Another thread closed the arena just now, and the promised bytes cannot be made up.
      fail(new IOException("a buffer's arena was closed while it was being sent", e));
      throw e;
    }
    recordsTaken++;
    if (!blocked) {
      recordsTransmitted = recordsTaken;
    }
    return pieceBytes;
  }

  private void appendPieceHeader(long transferId, int pieceBytes) {
    buffer.segment().set(Records.WORD, end, Records.prefix(0, pieceBytes));
    buffer.segment().set(Records.WORD, (long) end + Records.PREFIX_BYTES, transferId);
    for (int at = 2 * Long.BYTES; at < Records.PIECE_HEADER_BYTES; at += Long.BYTES) {
      buffer.segment().set(Records.WORD, (long) end + at, 0);
    }
    end += Records.PIECE_HEADER_BYTES;
  }

  /** Copies the end of a piece that the kernel had no room for, behind what else waits. */
  private void keep(ByteBuffer rest) {
    blocked = true;
    int waiting = end - start;
    int restBytes = rest.remaining();
    Buffer roomy = pool.take(waiting + restBytes);
    roomy.bytes().clear().put(buffer.window(start, end)).put(rest);
    release();
    buffer = roomy;
    end = waiting + restBytes;
  }

  private boolean makeRoom(int bytes) {
    if (blocked || (end + bytes > BufferPool.SMALL_BYTES && !flush())) {
      return false;
    }
    if (buffer == Buffer.NONE) {
      buffer = pool.take(BufferPool.SMALL_BYTES);
    }
    return true;
  }

  /** Writes what waits, and returns whether that was all of it. */
  boolean flush() {
    if (failure != null) {
      return false;
    }
    if (end > 0) {
      start += write(buffer.window(start, end));
    }
    blocked = start < end;
    if (!blocked) {
      release();
      recordsTransmitted = recordsTaken;
    }
    return !blocked;
  }

  private int write(ByteBuffer bytes) {
    try {
      return socket.write(bytes);
    } catch (IOException e) {
      fail(e);
      return 0;
    }
  }

  private void fail(IOException cause) {
    failure = cause;
    blocked = true;
  }

  /** Gives up the buffer, and returns a copy of what is still to be written. */
  ByteBuffer close() {
    ByteBuffer unsent = ByteBuffer.allocate(end - start).put(buffer.window(start, end)).flip();
    release();
    return unsent;
  }

  private void release() {
    pool.giveBack(buffer);
    buffer = Buffer.NONE;
    start = end = 0;
  }
}
