package io.jfabric.core;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;

/**
 * Bounds the memory of one endpoint's unexpected messages.
 *
 * <p>Each sender has a window, which starts at the allowance and grows with use. Its credit is
 * topped up to the window only while the stored messages and all growth of windows fit under the
 * cap. So the store never exceeds the cap plus one allowance per link that it holds messages from.
 * Announcements are outside it: {@link PermitLedger} bounds them. A sender that cannot be topped up
 * is told that it is dry, and announces its messages instead, so that a later one can still be
 * matched.
 */
final class CreditLedger {
  static final long MAX_WINDOW_BYTES = 4 << 20;

  /** A window grows this far by itself; beyond it, only when its sender runs out. */
  private static final long EASY_WINDOW_BYTES = 128 << 10;

  private final Header header;
  private final long capBytes;
  private final Chain<CreditAccount> dryAccounts = new Chain<>();
  private long growthBytes;

  long storedBytes;
  int storedMessages;

  CreditLedger(Header header, long capBytes) {
    this.header = header;
    this.capBytes = capBytes;
  }

  boolean isExhausted() {
    return !dryAccounts.isEmpty();
  }

  void stored(StoredMessage message) {
    storedMessages++;
    storedBytes += costOf(message);
  }

  void freed(StoredMessage message) {
    storedMessages--;
    storedBytes -= costOf(message);
    if (!dryAccounts.isEmpty()) {
      relieve();
    }
  }

  void topUp(CreditAccount account) {
    if (hasRoom()) {
      widen(account, Math.min(2 * account.windowBytes, EASY_WINDOW_BYTES), capBytes / 4);
      grant(account);
    }
  }

  void onRequest(CreditAccount account, long costBytes) {
    account.wantedBytes = Header.bounded(costBytes, MAX_WINDOW_BYTES, "the cost of a message");
    widen(
        account,
        Math.min(Math.max(2 * account.windowBytes, 2 * costBytes), MAX_WINDOW_BYTES),
        capBytes / 2);
    if (!trySatisfy(account)) {
      account.amongDry.unlink();
      dryAccounts.addLast(account.amongDry);
      send(account, 0);
    }
  }

  void close(CreditAccount account) {
    account.amongDry.unlink();
    growthBytes -= account.windowBytes - CreditAccount.ALLOWANCE_BYTES;
    relieve();
  }

  /** Tops up the dry senders, once enough is free that they will not run dry again at once. */
  private void relieve() {
    while (storedBytes <= (capBytes - growthBytes) / 2) {
      CreditAccount account = dryAccounts.first();
      if (account == null) {
        return;
      }
      if (!trySatisfy(account)) {
        account.amongDry.unlink();
        dryAccounts.addLast(account.amongDry);
        return;
      }
    }
  }

  private boolean trySatisfy(CreditAccount account) {
    widen(account, account.wantedBytes, capBytes - capBytes / 4);
    if (!hasRoom() || account.windowBytes < account.wantedBytes) {
      return false;
    }
    account.amongDry.unlink();
    grant(account);
    return true;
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

  private void grant(CreditAccount account) {
    long bytes = account.windowBytes - account.outstandingBytes;
    account.outstandingBytes = account.windowBytes;
    send(account, bytes);
  }

  private void send(CreditAccount account, long bytes) {
    int flags = account.amongDry.isLinked() ? Header.DRY : 0;
    account.channel.outbox.sendControl(header.start(FrameKind.CREDIT, flags).word(bytes));
  }

  private static long costOf(StoredMessage message) {
    return message.announced ? 0 : CreditAccount.costOf(message.lengthBytes);
  }
}
