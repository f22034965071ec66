package io.jfabric.transports.tcp;

import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.internal.FastCopy;
import io.jfabric.transports.tcp.BufferPool.Buffer;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** The reading half of a link: cuts the stream into records, and hands them to the core. */
final class Inbound implements BulkPiece {
  /** Below this, reading ahead and copying is cheaper than a system call of its own. */
  private static final int LEAST_DIRECT_BYTES = 16 << 10;

  /** One long piece is likely followed by another, whose payload should not land in the buffer. */
  private static final int READ_AFTER_PIECE_BYTES = 1 << 10;

  private final SocketChannel socket;
  private final BufferPool pool;
  private final SegmentViews views;
  private final long[] header = new long[Link.MAX_HEADER_WORDS];
  private Buffer buffer = Buffer.NONE;
  private int start;
  private int end;
  private int readBytes = BufferPool.SMALL_BYTES;
  private long transferId;
  private int pieceBytesLeft;
  private boolean receivedAny;
  private boolean delivering;
  private boolean closed;
  private @Nullable IOException ending;

  Inbound(SocketChannel socket, BufferPool pool, SegmentViews views) {
    this.socket = socket;
    this.pool = pool;
    this.views = views;
  }

  /** Why nothing more will be delivered; an {@link EOFException} if the peer closed. */
  @Nullable IOException ending() {
    return ending;
  }

  /** Reads once, or one piece, and delivers it. Returns 0 only if nothing had arrived. */
  int poll(LinkHandler handler) {
    receivedAny = false;
    delivering = true;
    try {
      if (pieceBytesLeft == 0) {
        fill();
      }
      int records = deliver(handler);
      return records == 0 && receivedAny ? 1 : records;
    } catch (ProtocolException e) {
      ending = e;
      return 1;
    } finally {
      delivering = false;
      if (start == end || closed) {
        release();
      }
    }
  }

  private int deliver(LinkHandler handler) throws ProtocolException {
    int records = 0;
    while (!closed) {
      if (pieceBytesLeft > 0) {
        handler.onBulk(transferId, this);
        if (pieceBytesLeft > 0) {
          break;
        }
        records++;
      } else if (end - start < Records.PREFIX_BYTES) {
        break;
      } else {
        long prefix = buffer.segment().get(Records.WORD, start);
        int headerWords = Records.headerWords(prefix);
        int bytes = Records.payloadBytes(prefix);
        Records.check(headerWords, bytes);
        if (end - start
            < (headerWords == 0
                ? Records.PIECE_HEADER_BYTES
                : Records.frameBytes(headerWords, bytes))) {
          break;
        } else if (headerWords == 0) {
          beginPiece(bytes);
        } else {
          deliverFrame(handler, headerWords, bytes);
          records++;
        }
      }
    }
    return records;
  }

  private void deliverFrame(LinkHandler handler, int headerWords, int bytes) {
    MemorySegment in = buffer.segment();
    int at = start + Records.PREFIX_BYTES;
    for (int word = 0; word < headerWords; word++, at += Long.BYTES) {
      header[word] = in.get(Records.WORD, at);
    }
    start = at + bytes;
    handler.onFrame(header, headerWords, in, at, bytes);
  }

  private void beginPiece(int bytes) {
    transferId = buffer.segment().get(Records.WORD, (long) start + Records.PREFIX_BYTES);
    pieceBytesLeft = bytes;
    start += Records.PIECE_HEADER_BYTES;
  }

  @Override
  public long remainingBytes() {
    return pieceBytesLeft;
  }

  @Override
  public long readInto(MemorySegment target, long offset, long maxBytes) {
    int wanted = (int) Math.min(maxBytes, pieceBytesLeft);
    if (start == end && wanted >= LEAST_DIRECT_BYTES && target.isNative()) {
      int bytes = read(views.of(target, offset, wanted));
      pieceBytesLeft -= bytes;
      readBytes = READ_AFTER_PIECE_BYTES;
      return bytes;
    }
    int bytes = buffered(wanted);
    if (bytes > 0) {
      FastCopy.copy(buffer.segment(), start, target, offset, bytes);
    }
    return consume(bytes);
  }

  @Override
  public long skip(long maxBytes) {
    return consume(buffered((int) Math.min(maxBytes, pieceBytesLeft)));
  }

  private int buffered(int wanted) {
    if (start == end && wanted > 0) {
      fill();
    }
    return Math.min(wanted, end - start);
  }

  private int consume(int bytes) {
    start += bytes;
    pieceBytesLeft -= bytes;
    return bytes;
  }

  private void fill() {
    if (buffer == Buffer.NONE) {
      buffer = pool.take(BufferPool.SMALL_BYTES);
    } else if (start > 0) {
      FastCopy.copy(buffer.segment(), start, buffer.segment(), 0, end - start);
      end -= start;
      start = 0;
    }
    int bytes = read(buffer.window(end, Math.min(end + readBytes, BufferPool.SMALL_BYTES)));
    if (bytes > 0) {
      end += bytes;
      readBytes = BufferPool.SMALL_BYTES;
    }
  }

  private int read(ByteBuffer into) {
    if (closed || ending != null) {
      return 0;
    }
    try {
      int bytes = socket.read(into);
      if (bytes >= 0) {
        receivedAny |= bytes > 0;
        return bytes;
      }
      ending = new EOFException();
    } catch (IOException e) {
      ending = e;
    }
    return 0;
  }

  /** Stops delivering. The handler may be the caller, and its payload stays valid. */
  void close() {
    closed = true;
    if (!delivering) {
      release();
    }
  }

  private void release() {
    pool.giveBack(buffer);
    buffer = Buffer.NONE;
    start = end = 0;
  }
}
