package io.jfabric.core;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import io.jfabric.log.Loggers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A NIC, with the outboxes that have something waiting. A listener shares its port with its
 * connections.
 */
final class Port {
  final Address address;
  private final CoreDomain domain;
  private final Nic nic;
  private final Chain<Outbox> busy = new Chain<>();
  private @Nullable LoopbackLink loopback;
  private int holders = 1;

  Port(CoreDomain domain, Nic.Acceptor acceptor, boolean listens) {
    this.domain = domain;
    nic =
        domain.device.openNic(
            link -> admits(link) ? acceptor.accept(link) : TurnedAway.LINK, listens);
    address = nic.address();
    domain.everything.addPort(this);
    domain.waits.nudge();
  }

  /** Closes a link whose peer goes by an address that nobody else can have. */
  private boolean admits(Link link) {
    String objection = "it claims this endpoint's own address";
    try {
      domain.checkAddress(link.peerAddress());
      if (!link.peerAddress().equals(address)) {
        return true;
      }
    } catch (IllegalArgumentException malformed) {
      objection = String.valueOf(malformed.getMessage());
    }
    Loggers.of(Port.class).warn("{} refuses a link: {}", address, objection);
    link.close();
    return false;
  }

  static LinkHandler refuse(Link link) {
    link.close();
    return TurnedAway.LINK;
  }

  Link connect(Address peer, LinkHandler handler) {
    domain.waits.nudge();
    if (peer.equals(address)) {
      loopback = new LoopbackLink(address, handler, domain.waits::nudge);
      return loopback;
    }
    return nic.connect(peer, handler);
  }

  /** Has the outbox tried again after every poll, until it is empty. */
  void markBusy(Chain.Node<Outbox> outbox) {
    if (!outbox.isLinked()) {
      busy.addLast(outbox);
    }
    domain.waits.nudge();
  }

  int progress() {
    int work = nic.poll();
    if (loopback != null) {
      work += loopback.poll();
    }
    return busy.isEmpty() ? work : work + pumpOutboxes();
  }

  private int pumpOutboxes() {
    int work = 0;
    for (Chain.Node<Outbox> node = busy.firstNode(); node != null; ) {
      work += node.item().pump();
      // Only this loop unlinks, so the neighbour is still there.
      Chain.Node<Outbox> next = node.next();
      if (node.item().isEmpty()) {
        node.unlink();
      }
      node = next;
    }
    return work;
  }

  /**
   * Whether the holder that is about to let go would lose nothing that waits in its outboxes or in
   * the NIC.
   */
  boolean isDrained(CoreEndpoint holder) {
    for (Chain.Node<Outbox> node = busy.firstNode(); node != null; node = node.next()) {
      if (node.item().endpoint == holder && !node.item().isEmpty()) {
        return false;
      }
    }
    return holders > 1 || nic.isDrained();
  }

  Port retain() {
    holders++;
    return this;
  }

  void release() {
    if (--holders == 0) {
      domain.everything.removePort(this);
      nic.close();
    }
  }

  /** The handler of a closed link, which hears nothing. */
  private enum TurnedAway implements LinkHandler {
    LINK;

    @Override
    public void onFrame(
        long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {}

    @Override
    public void onBulk(long transferId, BulkPiece piece) {}

    @Override
    public void onTransmitted(long count) {}

    @Override
    public void onDown(ErrorCode code, String reason) {}
  }
}
