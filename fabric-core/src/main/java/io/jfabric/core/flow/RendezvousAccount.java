package io.jfabric.core.flow;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.peer.SendCredits;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.MalformedFrameException;

/**
 * The rendezvous credit that a receiver has given on one link. {@link RendezvousLedger} has the
 * rules.
 */
public final class RendezvousAccount {
  final Chain.Node<RendezvousAccount> amongShort = new Chain.Node<>(this);
  int outstanding = SendCredits.RENDEZVOUS_WINDOW;
  int stored;

  private final VirtualChannel channel;

  public RendezvousAccount(VirtualChannel channel) {
    this.channel = channel;
  }

  /** The peer has sent a rendezvous request. */
  public void spent() {
    if (--outstanding < 0) {
      throw new MalformedFrameException(
          "the peer sent a rendezvous request without the credit for it");
    }
  }

  /** Whether the peer has used half of its window, and is still there. */
  public boolean isLow() {
    return 2 * outstanding <= SendCredits.RENDEZVOUS_WINDOW && channel.failure() == null;
  }

  void grant(int count) {
    outstanding += count;
    channel.sendControl(channel.startHeader(FrameKind.RENDEZVOUS_CREDIT, 0).word(count));
  }
}
