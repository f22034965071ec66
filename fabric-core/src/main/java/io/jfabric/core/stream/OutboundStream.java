package io.jfabric.core.stream;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;

/** Bytes on their way out: a matched message, an emulated write, or the answer to a read. */
public abstract class OutboundStream extends PayloadStream implements VirtualChannel.Stream {
  private final Chain.Node<VirtualChannel.Stream> node = new Chain.Node<>(this);

  /** The peer's name for the stream. */
  private long streamId;

  protected OutboundStream() {}

  /** The link has taken the last byte. The stream closes after this. */
  protected abstract void onSent();

  /** The memory was closed before its bytes had left. This must {@link #breakOff}. */
  protected abstract void onMemoryClosed();

  /** The stream may be opened again. */
  protected void onClosed() {}

  /** Sends the bytes between two places in the buffers, in their turn. */
  protected final void open(VirtualChannel channel, long streamId, long from, long to) {
    begin(channel, from, to, true);
    this.streamId = streamId;
    channel.addStream(node);
  }

  @Override
  public final long push() {
    long pushedBytes = isRevoked() ? -1 : pushPiece();
    if (pushedBytes < 0) {
      onMemoryClosed();
      return 1;
    }
    position += pushedBytes;
    if (remainingBytes() == 0) {
      onSent();
      close();
    }
    return pushedBytes;
  }

  /** Returns -1 if the arena is closed. */
  private long pushPiece() {
    int part = buffers.partAt(position);
    try {
      return channel().push(streamId, buffers.segment(part), offsetIn(part), contiguousBytes(part));
    } catch (IllegalStateException arenaClosed) {
      return -1;
    }
  }

  /** Ends the stream early, and tells the peer why. */
  public final void breakOff(Status status) {
    VirtualChannel channel = channel();
    channel.sendControl(channel.startHeader(FrameKind.BROKEN, 0).field(0, status).word(streamId));
    close();
  }

  final boolean isEarly() {
    return streamId == Header.EARLY_STREAM;
  }

  final void close() {
    node.unlink();
    clear();
    onClosed();
  }
}
