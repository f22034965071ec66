package io.jfabric.core.stream;

import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Status;
import org.jspecify.annotations.Nullable;

/** Bytes on their way in: a matched message, a peer's emulated write, or the answer to a read. */
public abstract class InboundStream extends PayloadStream {
  private final InboundStreams streams;

  protected InboundStream(InboundStreams streams) {
    this.streams = streams;
  }

  /**
   * Ends the operation that the stream serves, and {@link #close closes} it.
   *
   * @param failure null if all its bytes have landed
   * @param answer what a sender or writer is told
   */
  public abstract void end(@Nullable Failure failure, Status answer);

  /** The memory was closed before the bytes had landed. */
  protected abstract void onMemoryClosed();

  /** False while the provider moves the bytes, so that no piece may. */
  protected boolean takesPieces() {
    return true;
  }

  /** Whether it belongs to a transmit of this endpoint's, and ends when that does. */
  protected boolean servesTransmit() {
    return false;
  }

  /** Makes ready for the bytes between two places in the buffers. */
  protected final void open(VirtualChannel channel, long from, long to) {
    begin(channel, from, to, false);
  }

  /** Notes bytes that have landed some other way. */
  protected final void advance(long bytes) {
    position += bytes;
  }

  public final void close() {
    clear();
    streams.release(this);
  }

  /** Takes what has arrived of a piece. Returns false if the memory is gone. */
  final boolean land(BulkPiece piece) {
    if (isRevoked()) {
      return false;
    }
    try {
      long landedBytes = 1;
      while (landedBytes > 0 && piece.remainingBytes() > 0) {
        int part = buffers.partAt(position);
        landedBytes = piece.readInto(buffers.segment(part), offsetIn(part), contiguousBytes(part));
        position += landedBytes;
      }
      return true;
    } catch (IllegalStateException arenaClosed) {
      return false;
    }
  }
}
