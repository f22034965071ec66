package io.jfabric.core.stream;

import io.jfabric.core.peer.Transmit;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;

/** The payload of a send or a write, as a stream. Its transmit reuses it. */
public final class TransmitStream extends OutboundStream {
  private final Transmit transmit;

  public TransmitStream(Transmit transmit) {
    this.transmit = transmit;
  }

  /** Streams the bytes between two places in the payload. */
  public void start(long streamId, long from, long to) {
    buffers.addAll(transmit.payload());
    open(transmit.channel(), streamId, from, to);
  }

  /** Streams the first bytes of a rendezvous, and returns whether the link took all at once. */
  public boolean startEarly(long bytes) {
    VirtualChannel channel = transmit.channel();
    start(Header.EARLY_STREAM, 0, bytes);
    while (isOpen() && push() > 0) {
      // The channel's pump sends the rest.
    }
    channel.flushPieces();
    return !isOpen();
  }

  /** Ends the early stream without telling the peer, and returns the bytes that it had left. */
  public long endEarly() {
    if (!isOpen()) {
      return 0;
    }
    long unsentBytes = remainingBytes();
    close();
    return unsentBytes;
  }

  /** Breaks the stream off, if it is under way. */
  public void stop() {
    if (isOpen()) {
      breakOff(Status.GIVEN_UP);
    }
  }

  @Override
  protected void onSent() {
    if (!isEarly()) {
      transmit.setStage(Transmit.Stage.SENT);
      channel().letPass(transmit);
    }
  }

  @Override
  protected void onMemoryClosed() {
    transmit.end(Failure.BUFFER_CLOSED);
  }
}
