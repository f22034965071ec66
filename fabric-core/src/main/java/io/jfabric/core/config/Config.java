package io.jfabric.core.config;

import io.jfabric.Capability;
import io.jfabric.EndpointType;
import io.jfabric.Hints;
import io.jfabric.Ordering;
import io.jfabric.Setting;
import io.jfabric.internal.Quantities;
import java.util.Set;

/** The hints and settings of one fabric, read once and in the form that the data path wants. */
public final class Config {
  public final Hints hints;
  public final long eagerBytes;
  public final long unexpectedBytes;
  public final long unmatchedRendezvous;
  public final int transmitSlots;
  public final int receiveSlots;
  public final long lingerNanos;
  public final long stallNanos;
  public final long peerTimeoutNanos;
  public final long connectTimeoutNanos;
  public final long standbyNanos;
  public final boolean datagrams;
  private final int capabilityBits;
  private final int orderingBits;

  public Config(Hints hints) {
    this.hints = hints;
    eagerBytes = hints.get(Setting.EAGER_BYTES);
    unexpectedBytes = hints.get(Setting.UNEXPECTED_BYTES);
    unmatchedRendezvous = hints.get(Setting.UNEXPECTED_ANNOUNCEMENTS);
    transmitSlots = Math.toIntExact(hints.get(Setting.TRANSMIT_SLOTS));
    receiveSlots = Math.toIntExact(hints.get(Setting.RECEIVE_SLOTS));
    lingerNanos = Quantities.toNanos(hints.get(Setting.LINGER));
    stallNanos = Quantities.toNanos(hints.get(Setting.STALL_WARNING));
    peerTimeoutNanos = Quantities.toNanos(hints.get(Setting.PEER_TIMEOUT));
    connectTimeoutNanos = Quantities.toNanos(hints.get(Setting.CONNECT_TIMEOUT));
    standbyNanos = Quantities.toNanos(hints.get(Setting.STANDBY_INTERVAL));
    datagrams = hints.endpointType() == EndpointType.DATAGRAM;
    capabilityBits = bitsOf(hints.capabilities());
    orderingBits = bitsOf(hints.ordering());
  }

  public boolean has(Capability capability) {
    return (capabilityBits >>> capability.ordinal() & 1) != 0;
  }

  public boolean orders(Ordering ordering) {
    return (orderingBits >>> ordering.ordinal() & 1) != 0;
  }

  public void require(Capability capability, String use) {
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
