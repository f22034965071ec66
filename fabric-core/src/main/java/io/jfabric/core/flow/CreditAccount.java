package io.jfabric.core.flow;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.peer.SendCredits;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;

/** The eager credit that a receiver has given on one link. {@link CreditLedger} has the rules. */
public final class CreditAccount {
  final Chain.Node<CreditAccount> amongExhausted = new Chain.Node<>(this);
  long windowBytes = SendCredits.INITIAL_BYTES;

  /** The credit that the sender has, or has spent on messages still on their way. */
  long outstandingBytes = SendCredits.INITIAL_BYTES;

  private final VirtualChannel channel;

  public CreditAccount(VirtualChannel channel) {
    this.channel = channel;
  }

  /** The peer has sent an eager message. */
  public void spent(int lengthBytes) {
    if (!SendCredits.covers(outstandingBytes, lengthBytes)) {
      throw new MalformedFrameException(
          "the peer sent a message of " + lengthBytes + " bytes without the credit for it");
    }
    outstandingBytes -= SendCredits.costOf(lengthBytes);
  }

  /** Whether the peer has used half of its window. */
  public boolean isLow() {
    return 2 * outstandingBytes < windowBytes;
  }

  /** Tells the sender of more credit, and whether that is all for now. */
  void send(long bytes) {
    int flags = amongExhausted.isLinked() ? Header.EXHAUSTED : 0;
    channel.sendControl(channel.startHeader(FrameKind.CREDIT, flags).word(bytes));
  }
}
