package io.jfabric.core;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;

/**
 * The credit for eager messages on one link, in both directions. {@link CreditLedger} has the
 * rules.
 */
final class CreditAccount {
  /** What every sender starts with, so that first contact needs no round trip. */
  static final long ALLOWANCE_BYTES = 16 << 10;

  /** What the bookkeeping of one unexpected message takes on the heap. */
  static final long OVERHEAD_BYTES = 320;

  final Channel channel;

  // As the receiver.
  final Chain.Node<CreditAccount> amongDry = new Chain.Node<>(this);
  long windowBytes = ALLOWANCE_BYTES;
  long outstandingBytes = ALLOWANCE_BYTES;
  long wantedBytes;

  // As the sender.
  private long availableBytes = ALLOWANCE_BYTES;
  private boolean asked;
  private boolean dry;

  CreditAccount(Channel channel) {
    this.channel = channel;
  }

  /** The memory that a message takes if it is unexpected. */
  static long costOf(long lengthBytes) {
    return OVERHEAD_BYTES + BlockPool.blockBytes((int) lengthBytes);
  }

  boolean covers(long lengthBytes) {
    return availableBytes >= costOf(lengthBytes);
  }

  void pay(long lengthBytes) {
    availableBytes -= costOf(lengthBytes);
  }

  /** Whether the receiver has said that no more credit is coming for now. */
  boolean isDry() {
    return dry;
  }

  /** Asks for credit for a message, unless an answer is awaited already. */
  void request(long lengthBytes) {
    if (!asked) {
      asked = true;
      channel.outbox.sendControl(
          channel
              .endpoint
              .domain
              .header
              .start(FrameKind.CREDIT_REQUEST, 0)
              .word(costOf(lengthBytes)));
    }
  }

  void onGrant(long bytes, boolean nowDry) {
    availableBytes += Header.bounded(bytes, CreditLedger.MAX_WINDOW_BYTES, "a credit");
    dry = nowDry;
    asked = false;
  }

  /** Whether the peer has used half of its window. */
  boolean isLow() {
    return 2 * outstandingBytes < windowBytes;
  }

  /** The peer has sent an eager message. */
  void spent(int lengthBytes) {
    outstandingBytes -= costOf(lengthBytes);
    if (outstandingBytes < 0) {
      throw new MalformedFrameException(
          "it sent a message of " + lengthBytes + " bytes without the credit for it");
    }
  }
}
