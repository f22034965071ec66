package io.jfabric.core;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;

/**
 * The leave to announce messages on one link, in both directions. {@link PermitLedger} has the
 * rules.
 */
final class Permits {
  /** What a sender starts with, and the most that it ever has. */
  static final int WINDOW = 128;

  final Channel channel;

  // As the receiver.
  final Chain.Node<Permits> amongShort = new Chain.Node<>(this);
  int outstanding = WINDOW;
  int stored;

  // As the sender.
  private long available = WINDOW;

  Permits(Channel channel) {
    this.channel = channel;
  }

  boolean hasOne() {
    return available > 0;
  }

  void pay() {
    available--;
  }

  void onGrant(long count) {
    available += Header.bounded(count, WINDOW, "a number of permits");
  }

  /** The peer has announced a message. */
  void spent() {
    if (--outstanding < 0) {
      throw new MalformedFrameException("it announced a message without a permit");
    }
  }
}
