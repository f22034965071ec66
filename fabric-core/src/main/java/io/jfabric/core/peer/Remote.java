package io.jfabric.core.peer;

import io.jfabric.Address;
import io.jfabric.core.wire.Failure;
import org.jspecify.annotations.Nullable;

/**
 * An address that an endpoint deals with. It outlasts a link for as long as messages from it wait,
 * so that a peer which has exited or restarted is still the same source.
 */
public final class Remote {
  final PeerTable table;

  /** Its entry in the address vector when last seen, which may have been removed since. */
  @Nullable CorePeer peer;

  /** The link to its present incarnation. */
  @Nullable VirtualChannel channel;

  private final Address address;
  private final long number;
  private @Nullable Failure lost;
  private int unexpectedMessages;

  Remote(PeerTable table, Address address, long number) {
    this.table = table;
    this.address = address;
    this.number = number;
  }

  public Address address() {
    return address;
  }

  /** Unique in its endpoint and never 0: what matching uses in place of the address. */
  public long number() {
    return number;
  }

  /** Why it is lost for good, on an endpoint that does not reconnect. */
  public @Nullable Failure lost() {
    return lost;
  }

  /**
   * Its entry in the address vector now. A sender may be inserted after its message has arrived.
   */
  public @Nullable CorePeer resolve() {
    if (peer == null || peer.removed) {
      peer = table.findPeer(address);
    }
    return peer;
  }

  /** The channel to it, which is connected if there is none. That of a lost peer has ended. */
  public VirtualChannel connect() {
    return channel != null ? channel : table.connect(this);
  }

  /** Counts an unexpected message from it in (+1) or out (-1). */
  public void countUnexpected(int change) {
    unexpectedMessages += change;
    forgetIfIdle();
  }

  /** Frees its state if no link and no message needs that. */
  public void forgetIfIdle() {
    if (channel == null && unexpectedMessages == 0 && lost == null) {
      table.forget(this);
    }
  }

  /** Its channel is ending. Returns whether that loses it for good. */
  boolean loseUnlessReconnecting(Failure cause) {
    if (!table.reconnects()) {
      lost = cause;
    }
    return lost != null;
  }

  /** Its channel has ended. */
  void detach() {
    if (lost == null) {
      channel = null;
      forgetIfIdle();
    }
  }
}
