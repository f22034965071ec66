package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Pool;
import io.jfabric.core.flight.Flight;
import io.jfabric.internal.Buffers;
import org.jspecify.annotations.Nullable;

/** Bytes that cross a link in pieces, and how far they have come. */
abstract class Flow extends Pool.Item {
  final Buffers buffers = new Buffers();
  @Nullable Channel channel;

  /** The next byte's place in the buffers, and the end. */
  long position;

  long end;

  /** The region that the buffers lie in, if a peer's access is being served. */
  @Nullable CoreRegion region;

  /** The local operation that the bytes belong to, if any. */
  @Nullable Transmit transmit;

  /** Null unless Flight Recorder wants this flow. */
  Flight.@Nullable Transfer event;

  final Channel channel() {
    return requireNonNull(channel);
  }

  final long remainingBytes() {
    return end - position;
  }

  /** How much is left of both the flow and the part that its position is in. */
  final long contiguousBytes(int part) {
    return Math.min(end, buffers.startOf(part) + buffers.length(part)) - position;
  }

  final long offsetIn(int part) {
    return buffers.offset(part) + position - buffers.startOf(part);
  }

  final boolean regionIsClosed() {
    return region != null && region.closed;
  }

  void clear() {
    if (event != null) {
      event.commit();
      event = null;
    }
    buffers.clear();
    channel = null;
    region = null;
    transmit = null;
  }
}
