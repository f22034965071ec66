package io.jfabric.transports.tcp;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.spi.BulkLane;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The core's handle on one peer. It takes nothing until its {@link RecordStream} is there. */
final class TcpLink implements Link, BulkLane {
  /** What 10 Gbit/s carries in a round trip of 100 µs. A new socket's buffers take as much. */
  private static final int SPECULATIVE_BYTES = 128 << 10;

  private final TcpNic nic;
  private final Address peer;
  private final long[] shortHeader = new long[2];
  private @Nullable LinkHandler handler;
  private @Nullable RecordStream stream;
  private boolean ready;
  private boolean closed;

  TcpLink(TcpNic nic, Address peer) {
    this.nic = nic;
    this.peer = peer;
  }

  void setHandler(LinkHandler handler) {
    this.handler = handler;
  }

  LinkHandler handler() {
    return requireNonNull(handler);
  }

  void attach(RecordStream connected) {
    stream = connected;
    ready = true;
  }

  /** Null before the link is ready, and after it has ended. */
  @Nullable RecordStream stream() {
    return stream;
  }

  boolean isDrained() {
    return stream == null || stream.isDrained();
  }

  @Override
  public Address peerAddress() {
    return peer;
  }

  @Override
  public String transport() {
    return TcpProvider.NAME;
  }

  /**
   * A killed process with unread input resets its connections, and the kernel drops what is unsent.
   */
  @Override
  public boolean outlivesSender() {
    return false;
  }

  @Override
  public boolean isReady() {
    return ready;
  }

  @Override
  public int maxPayloadBytes() {
    return Records.MAX_PAYLOAD_BYTES;
  }

  @Override
  public Outcome send(
      long[] header,
      int headerWords,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    return stream == null
        ? Outcome.REFUSED
        : stream.send(header, headerWords, payload, offset, bytes, urgent);
  }

  @Override
  public Outcome send(
      long firstWord,
      long secondWord,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    shortHeader[0] = firstWord;
    shortHeader[1] = secondWord;
    return send(shortHeader, 2, payload, offset, bytes, urgent);
  }

  @Override
  public int speculativeBytes() {
    return SPECULATIVE_BYTES;
  }

  @Override
  public BulkLane bulkLane() {
    return this;
  }

  @Override
  public long push(long transferId, MemorySegment source, long offset, long bytes) {
    return stream == null ? 0 : stream.push(transferId, source, offset, bytes);
  }

  @Override
  public void flush() {
    if (stream != null) {
      stream.writeUrgently();
    }
  }

  @Override
  public void close() {
    end(true);
  }

  /** Ends the link and tells the core, unless the core has closed it already. */
  void fail(ErrorCode code, String reason) {
    if (end(false)) {
      handler().onDown(code, reason);
    }
  }

  private boolean end(boolean deliverTheRest) {
    if (closed) {
      return false;
    }
    closed = true;
    RecordStream ended = stream;
    stream = null;
    nic.remove(this, ended, deliverTheRest);
    return true;
  }
}
