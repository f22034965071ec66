package io.jfabric.transports.tcp;

import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.core.spi.Link.Outcome;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;

/**
 * A connection in use by a link: moves its records, and says when they have left and when it ends.
 */
final class RecordStream {
  private final TcpLink link;
  private final Connection connection;
  private final Poller poller;
  private final Inbound inbound;
  private final Outbound outbound;
  private final SelectionKey key;
  private long recordsToReport;
  private long recordsReported;
  private @Nullable String lostBecause;
  private boolean closed;

  // The poller's marks.
  boolean active;
  boolean queued;
  boolean readable;
  boolean hadInput;
  long lastInputNanos;

  private boolean selectsReads = true;
  private boolean awaitsRoom;

  RecordStream(TcpLink link, Connection connection, Poller poller, TcpDevice device) {
    this.link = link;
    this.connection = connection;
    this.poller = poller;
    inbound = new Inbound(connection.socket(), device.buffers(), device.views());
    outbound = new Outbound(connection.socket(), device.buffers(), device.views());
    try {
      key = connection.socket().register(device.selector(), SelectionKey.OP_READ, this);
    } catch (ClosedChannelException e) {
      throw new IllegalStateException("a connection was closed before its NIC gave it back", e);
    }
  }

  Connection connection() {
    return connection;
  }

  Outcome send(
      long[] header,
      int headerWords,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    if (!outbound.append(header, headerWords, payload, offset, bytes)) {
      return Outcome.REFUSED;
    }
    if (poller.flushesAtOnce(this, urgent) && outbound.flush()) {
      return Outcome.TRANSMITTED;
    }
    promiseReport();
    return Outcome.ACCEPTED;
  }

  long push(long transferId, MemorySegment source, long offset, long bytes) {
    // First, so that a poll also follows a push that throws.
    poller.enqueue(this);
    int taken = outbound.push(transferId, source, offset, bytes);
    if (taken > 0) {
      promiseReport();
    }
    return taken;
  }

  /** Within a poll, its end does this. */
  void writeUrgently() {
    if (poller.flushesAtOnce(this, true)) {
      write();
    }
  }

  private void promiseReport() {
    recordsToReport = outbound.recordsTaken();
    poller.enqueue(this);
  }

  boolean isDrained() {
    return outbound.isEmpty() || outbound.failure() != null;
  }

  /** Writes what waits, and reports what has left. Returns the work done. */
  int flush() {
    if (closed) {
      return 0;
    }
    int work = outbound.isEmpty() || awaitsRoom ? 0 : 1;
    write();
    long transmitted = outbound.recordsTransmitted();
    if (recordsReported < Math.min(transmitted, recordsToReport)) {
      recordsReported = transmitted;
      link.handler().onTransmitted(transmitted);
      work++;
    }
    return work;
  }

  void write() {
    if (!closed && !awaitsRoom && !outbound.flush()) {
      onBlocked();
    }
  }

  /**
   * A write would succeed again as soon as a few bytes are free, but the selector waits for a third
   * of the kernel's buffer. That keeps writes long, and few pieces need a copy.
   */
  private void onBlocked() {
    IOException failure = outbound.failure();
    if (failure == null) {
      awaitRoom(true);
    } else {
      lose(broke(failure));
    }
  }

  /** Takes the selector's findings. */
  void onSelected() {
    int ready = closed ? 0 : key.readyOps();
    if ((ready & SelectionKey.OP_WRITE) != 0 && awaitsRoom) {
      awaitRoom(false);
      poller.enqueue(this);
    }
    if ((ready & SelectionKey.OP_READ) != 0) {
      onReadable();
    }
  }

  void onReadable() {
    if (!closed) {
      poller.wake(this);
    }
  }

  /** Ends the link for this reason, once all that has arrived is delivered. */
  void lose(String reason) {
    if (lostBecause == null) {
      lostBecause = reason;
    }
    onReadable();
  }

  /** Delivers a bounded amount. Returns the work done. */
  int receive() {
    if (closed) {
      return 0;
    }
    int work = inbound.poll(link.handler());
    hadInput |= work > 0;
    if (inbound.ending() != null || lostBecause != null) {
      endIfDrained(work);
      return work + 1;
    }
    return work;
  }

  private void endIfDrained(int work) {
    IOException ending = inbound.ending();
    if (ending instanceof ProtocolException) {
      link.fail(ErrorCode.EPROTO, Sockets.describe(ending));
    } else if (ending == null && work > 0) {
      onReadable();
    } else if (lostBecause != null) {
      link.fail(ErrorCode.ECONNRESET, lostBecause);
    } else {
      link.fail(ErrorCode.ECONNRESET, broke(requireNonNull(ending)));
    }
  }

  private static String broke(IOException cause) {
    return cause instanceof EOFException
        ? "the peer has closed its endpoint, or its process has ended"
        : "the connection broke: " + Sockets.describe(cause);
  }

  boolean isClosed() {
    return closed;
  }

  /** Whether the device's selector should watch for input. Returns whether that is a change. */
  boolean selectReads(boolean selects) {
    if (closed || selects == selectsReads) {
      return false;
    }
    selectsReads = selects;
    updateInterest();
    return true;
  }

  private void awaitRoom(boolean awaits) {
    awaitsRoom = awaits;
    updateInterest();
    poller.onBlocked(awaits ? 1 : -1);
  }

  private void updateInterest() {
    key.interestOps(
        (selectsReads ? SelectionKey.OP_READ : 0) | (awaitsRoom ? SelectionKey.OP_WRITE : 0));
  }

  /** Lets go of the socket. Returns what is still to be written, or null if it cannot be. */
  @Nullable ByteBuffer close() {
    if (awaitsRoom) {
      awaitRoom(false);
    }
    closed = true;
    key.cancel();
    inbound.close();
    ByteBuffer unsent = outbound.close();
    return outbound.failure() == null ? unsent : null;
  }
}
