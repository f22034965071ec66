package io.jfabric.core.stream;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Pool;
import io.jfabric.core.flight.Flight;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.internal.Buffers;
import org.jspecify.annotations.Nullable;

/** Bytes that cross a link in pieces, and how far they have come. Either side can end it early. */
public abstract class PayloadStream extends Pool.Item {
  protected final Buffers buffers = new Buffers();

  /** The next byte's place in the buffers. */
  long position;

  private long end;
  private @Nullable VirtualChannel channel;

  /** Null unless Flight Recorder wants this stream. */
  private Flight.@Nullable Transfer event;

  PayloadStream() {}

  /** Whether the memory must not be touched any more, though its arena may be open. */
  protected boolean isRevoked() {
    return false;
  }

  final void begin(VirtualChannel channel, long position, long end, boolean outgoing) {
    this.channel = channel;
    this.position = position;
    this.end = end;
    event =
        Flight.transfer(
            channel.localAddress(), channel.remote().address(), outgoing, end - position);
  }

  public final VirtualChannel channel() {
    return requireNonNull(channel);
  }

  public final boolean isOpen() {
    return channel != null;
  }

  public final long remainingBytes() {
    return end - position;
  }

  /** How much is left of both the stream and the part that its position is in. */
  final long contiguousBytes(int part) {
    return Math.min(end, buffers.startOf(part) + buffers.length(part)) - position;
  }

  final long offsetIn(int part) {
    return buffers.offset(part) + position - buffers.startOf(part);
  }

  void clear() {
    if (event != null) {
      event.commit();
      event = null;
    }
    buffers.clear();
    channel = null;
  }
}
