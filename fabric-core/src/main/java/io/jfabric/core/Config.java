package io.jfabric.core;

import io.jfabric.Capability;
import io.jfabric.EndpointType;
import io.jfabric.Hints;
import io.jfabric.Ordering;
import io.jfabric.Setting;
import io.jfabric.internal.Quantities;
import java.util.Set;

/** The hints and settings of one fabric, read once and in the form that the data path wants. */
final class Config {
  final Hints hints;
  final long eagerBytes;
  final long unexpectedBytes;
  final long unexpectedAnnouncements;
  final int transmitSlots;
  final int receiveSlots;
  final long lingerNanos;
  final long stallNanos;
  final long peerTimeoutNanos;
  final long connectTimeoutNanos;
  final boolean datagrams;
  private final int capabilityBits;
  private final int orderingBits;

  Config(Hints hints) {
    this.hints = hints;
    eagerBytes = hints.get(Setting.EAGER_BYTES);
    unexpectedBytes = hints.get(Setting.UNEXPECTED_BYTES);
    unexpectedAnnouncements = hints.get(Setting.UNEXPECTED_ANNOUNCEMENTS);
    transmitSlots = Math.toIntExact(hints.get(Setting.TRANSMIT_SLOTS));
    receiveSlots = Math.toIntExact(hints.get(Setting.RECEIVE_SLOTS));
    lingerNanos = Quantities.toNanos(hints.get(Setting.LINGER));
    stallNanos = Quantities.toNanos(hints.get(Setting.STALL_WARNING));
    peerTimeoutNanos = Quantities.toNanos(hints.get(Setting.PEER_TIMEOUT));
    connectTimeoutNanos = Quantities.toNanos(hints.get(Setting.CONNECT_TIMEOUT));
    datagrams = hints.endpointType() == EndpointType.DATAGRAM;
    capabilityBits = bitsOf(hints.capabilities());
    orderingBits = bitsOf(hints.ordering());
  }

  boolean has(Capability capability) {
    return (capabilityBits >>> capability.ordinal() & 1) != 0;
  }

  boolean orders(Ordering ordering) {
    return (orderingBits >>> ordering.ordinal() & 1) != 0;
  }

  void require(Capability capability, String use) {
    if (!has(capability)) {
      throw notAskedFor(capability, use);
    }
  }

  private IllegalStateException notAskedFor(Capability capability, String use) {
    return new IllegalStateException(
        use
            + " needs Capability."
            + capability
            + ", but the fabric was opened with "
            + hints.capabilities()
            + "; add it to the hints");
  }

  private static int bitsOf(Set<? extends Enum<?>> constants) {
    int bits = 0;
    for (Enum<?> constant : constants) {
      bits |= 1 << constant.ordinal();
    }
    return bits;
  }
}
