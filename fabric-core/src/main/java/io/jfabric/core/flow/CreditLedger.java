package io.jfabric.core.flow;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.peer.SendCredits;
import io.jfabric.core.wire.Header;

/**
 * Bounds the memory of one endpoint's unexpected eager messages.
 *
 * <p>Each sender has a window, which starts at {@link SendCredits#INITIAL_BYTES} and grows with
 * use. Its credit is topped up to the window only while the stored messages and all growth of
 * windows fit under the cap. So the store never exceeds the cap plus, for each link that it holds
 * messages from, the initial credit and one overdraft. A sender that cannot be topped up is told
 * so, and goes over to rendezvous, so that a later message can still be matched. {@link
 * RendezvousLedger} bounds those.
 */
public final class CreditLedger {
  /** A window grows this far by itself; beyond it, only when its sender runs out. */
  private static final long EASY_WINDOW_BYTES = 128 << 10;

  private final long capBytes;
  private final Chain<CreditAccount> exhausted = new Chain<>();
  private long growthBytes;
  private long storedBytes;

  public CreditLedger(long capBytes) {
    this.capBytes = capBytes;
  }

  public boolean isExhausted() {
    return !exhausted.isEmpty();
  }

  public long storedBytes() {
    return storedBytes;
  }

  public void stored(int lengthBytes) {
    storedBytes += SendCredits.costOf(lengthBytes);
  }

  public void freed(int lengthBytes) {
    storedBytes -= SendCredits.costOf(lengthBytes);
    if (isExhausted()) {
      relieve();
    }
  }

  public void topUp(CreditAccount account) {
    if (hasRoom()) {
      widen(account, Math.min(2 * account.windowBytes, EASY_WINDOW_BYTES), capBytes / 4);
      grant(account);
    }
  }

  /** The sender has run out, and its next message costs so much. */
  public void onRequest(CreditAccount account, long costBytes) {
    Header.bounded(costBytes, SendCredits.MAX_BYTES, "the cost of a message");
    widen(
        account,
        Math.min(2 * Math.max(account.windowBytes, costBytes), SendCredits.MAX_BYTES),
        capBytes / 2);
    account.amongExhausted.unlink();
    if (hasRoom()) {
      grant(account);
    } else {
      exhausted.addLast(account.amongExhausted);
      account.send(0);
    }
  }

  public void close(CreditAccount account) {
    account.amongExhausted.unlink();
    growthBytes -= account.windowBytes - SendCredits.INITIAL_BYTES;
    relieve();
  }

  /**
   * Tops up the exhausted senders, once enough is free that they will not run out again at once.
   */
  private void relieve() {
    if (storedBytes <= (capBytes - growthBytes) / 2) {
      for (CreditAccount account = exhausted.first();
          account != null;
          account = exhausted.first()) {
        account.amongExhausted.unlink();
        grant(account);
      }
    }
  }

  private boolean hasRoom() {
    return storedBytes + growthBytes <= capBytes;
  }

  /**
   * The kinds of growth have rising limits, so that early senders cannot take what a late one
   * needs.
   */
  private void widen(CreditAccount account, long windowBytes, long growthLimitBytes) {
    long moreBytes = windowBytes - account.windowBytes;
    if (moreBytes > 0
        && growthBytes + moreBytes <= Math.min(growthLimitBytes, capBytes - storedBytes)) {
      growthBytes += moreBytes;
      account.windowBytes = windowBytes;
    }
  }

  private static void grant(CreditAccount account) {
    long bytes = account.windowBytes - account.outstandingBytes;
    account.outstandingBytes = account.windowBytes;
    account.send(bytes);
  }
}
