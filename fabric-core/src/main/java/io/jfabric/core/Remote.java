package io.jfabric.core;

import io.jfabric.Address;
import io.jfabric.core.collect.Chain;
import org.jspecify.annotations.Nullable;

/**
 * An address that an endpoint deals with. It outlasts a link for as long as messages from it wait,
 * so that a peer which has exited or restarted is still the same source.
 */
final class Remote {
  final Address address;

  /** Unique in the domain and never 0: what matching uses in place of the address. */
  final long number;

  /** The unexpected messages from it, oldest first. */
  final Chain<StoredMessage> messages = new Chain<>();

  private final @Nullable CoreAddressVector vector;

  /** Its entry in the address vector when last seen, which may have been removed since. */
  @Nullable CorePeer peer;

  /** The link to its present incarnation. */
  @Nullable Channel channel;

  /** Why it is lost for good, on an endpoint that does not reconnect. */
  @Nullable Failure lost;

  Remote(Address address, long number, @Nullable CoreAddressVector vector) {
    this.address = address;
    this.number = number;
    this.vector = vector;
  }

  /**
   * Its entry in the address vector now. A sender may be inserted after its message has arrived.
   */
  @Nullable CorePeer resolve() {
    if (vector != null && (peer == null || peer.removed)) {
      peer = vector.find(address);
    }
    return peer;
  }
}
