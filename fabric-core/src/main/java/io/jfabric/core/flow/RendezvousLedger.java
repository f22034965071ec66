package io.jfabric.core.flow;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.peer.SendCredits;

/**
 * Bounds the number of one endpoint's unmatched rendezvous requests.
 *
 * <p>Each costs its sender a credit. Under the cap, a sender that has used half of its window gets
 * it filled again. At the cap, its stored requests count against its window, so that a sender whose
 * messages are being received carries on while the sends of the others stay queued. So the store
 * never exceeds the cap plus one window for each link that it holds requests from.
 */
public final class RendezvousLedger {
  private final long cap;

  /** The links that have been given less than a full window. */
  private final Chain<RendezvousAccount> shortLinks = new Chain<>();

  private long stored;

  public RendezvousLedger(long cap) {
    this.cap = cap;
  }

  /** Whether some sender can make no further request. */
  public boolean isExhausted() {
    return shortLinks.toList().stream().anyMatch(account -> account.outstanding == 0);
  }

  public void stored(RendezvousAccount account) {
    account.stored++;
    stored++;
  }

  public void freed(RendezvousAccount account) {
    account.stored--;
    stored--;
    if (account.amongShort.isLinked()) {
      topUp(account);
    }
    while (stored < cap && !shortLinks.isEmpty()) {
      topUp(requireNonNull(shortLinks.first()));
    }
  }

  public void close(RendezvousAccount account) {
    account.amongShort.unlink();
  }

  public void topUp(RendezvousAccount account) {
    int count =
        SendCredits.RENDEZVOUS_WINDOW - account.outstanding - (stored < cap ? 0 : account.stored);
    if (count > 0) {
      account.grant(count);
    }
    account.amongShort.unlink();
    if (account.outstanding < SendCredits.RENDEZVOUS_WINDOW) {
      shortLinks.addLast(account.amongShort);
    }
  }
}
