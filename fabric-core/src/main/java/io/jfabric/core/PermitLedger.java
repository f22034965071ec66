package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;

/**
 * Bounds the number of one endpoint's unmatched announcements.
 *
 * <p>Each costs its sender a permit. Under the cap, a sender that has used half of its window gets
 * it filled again. At the cap, its stored announcements count against its window, so that a sender
 * whose messages are being received carries on while the sends of the others stay queued. So the
 * store never exceeds the cap plus one window per link that it holds announcements from.
 */
final class PermitLedger {
  private final Header header;
  private final long cap;

  /** The links that have been given less than a full window. */
  private final Chain<Permits> shortLinks = new Chain<>();

  private long stored;

  PermitLedger(Header header, long cap) {
    this.header = header;
    this.cap = cap;
  }

  /** Whether some sender can announce nothing more. */
  boolean isExhausted() {
    return shortLinks.toList().stream().anyMatch(permits -> permits.outstanding == 0);
  }

  void stored(Permits permits) {
    permits.stored++;
    stored++;
  }

  void freed(Permits permits) {
    permits.stored--;
    stored--;
    if (permits.amongShort.isLinked()) {
      topUp(permits);
    }
    while (stored < cap && !shortLinks.isEmpty()) {
      topUp(requireNonNull(shortLinks.first()));
    }
  }

  /** An announcement has arrived, and has been matched or stored. */
  void afterArrival(Permits permits) {
    if (2 * permits.outstanding <= Permits.WINDOW && permits.channel.failure == null) {
      topUp(permits);
    }
  }

  void close(Permits permits) {
    permits.amongShort.unlink();
  }

  private void topUp(Permits permits) {
    int count = Permits.WINDOW - permits.outstanding - (stored < cap ? 0 : permits.stored);
    if (count > 0) {
      permits.outstanding += count;
      permits.channel.outbox.sendControl(header.start(FrameKind.PERMITS, 0).word(count));
    }
    permits.amongShort.unlink();
    if (permits.outstanding < Permits.WINDOW) {
      shortLinks.addLast(permits.amongShort);
    }
  }
}
