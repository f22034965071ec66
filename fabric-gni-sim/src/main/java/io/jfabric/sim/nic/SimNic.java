package io.jfabric.sim.nic;

import io.jfabric.Address;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import io.jfabric.sim.engine.Threads;
import io.jfabric.sim.engine.Touch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One endpoint's address, channels and inbox. Both ends of a channel are made at the first dial, so
 * a peer that dials back, however soon, takes up the end that waits for it.
 */
final class SimNic implements Nic {
  private static final int POLL_LIMIT = 64;

  final SimDevice device;
  final Host host;
  final Acceptor acceptor;
  private final Threads threads;
  private final Address address;
  private final NoticeQueue inbox = new NoticeQueue();

  /** The latest end toward each peer. Earlier ones that the core still has hang from it. */
  private final Map<Address, SimLink> links = HashMap.newHashMap(2);

  private boolean closed;

  SimNic(SimDevice device, Address address, Acceptor acceptor) {
    this.device = device;
    this.host = device.host;
    this.threads = host.hardware.threads;
    this.address = address;
    this.acceptor = acceptor;
  }

  @Override
  public Address address() {
    return address;
  }

  @Override
  public Link connect(Address peer, LinkHandler handler) {
    threads.enter();
    try {
      SimLink link = oldestUnclaimed(peer);
      if (link == null) {
        link = add(peer);
        SimNic target = host.killed ? null : host.hardware.nicsByAddress.get(peer);
        if (target != null) {
          link.pairWith(target.add(address));
        }
      }
      link.dial(handler);
      return link;
    } finally {
      threads.leave();
    }
  }

  @Override
  public int poll() {

    if (threads.hasTurn() && inbox.isEmpty()) {
      return 0;
    }
    threads.enter();
    try {
      int work = 0;
      while (work < POLL_LIMIT && !closed && !host.process.isPaused()) {
        Notice notice = inbox.take();
        if (notice == null) {
          break;
        }
        notice.deliver();
        work++;
      }
      return work;
    } finally {
      threads.leave();
    }
  }

  @Override
  public void close() {
    threads.enter();
    try {
      shutDown("the peer has closed its endpoint");
    } finally {
      threads.leave();
    }
  }

  /** Adds to the inbox, and wakes whoever waits for it. */
  void post(Notice notice) {
    postQuietly(notice);
    device.signal();
  }

  /** Adds what can wait for the next poll. */
  void postQuietly(Notice notice) {
    if (!closed) {
      inbox.add(notice);
    }
  }

  /** Depth 0 is the NIC itself. */
  long prefetchDevice(int depth) {
    return switch (depth) {
      case 1 -> Touch.of(inbox) + Touch.of(device);
      case 2 -> device.prefetch();
      default -> 0;
    };
  }

  void shutDown(String reason) {
    closed = true;
    host.hardware.nicsByAddress.remove(address);
    device.nics.remove(this);
    allLinks().forEach(link -> link.shutDown(reason));
  }

  void die() {
    host.hardware.nicsByAddress.remove(address);
    allLinks().forEach(SimLink::die);
  }

  /** Drops an end that the core will not hear of again. */
  void forget(SimLink link) {
    SimLink later = links.get(link.peerAddress());
    if (later == link) {
      links.compute(link.peerAddress(), (_, _) -> link.predecessor);
    }
    for (; later != null; later = later.predecessor) {
      if (later.predecessor == link) {
        later.predecessor = link.predecessor;
      }
    }
  }

  /** Lets ends that waited for an earlier one to the same peer go on. */
  void advanceSuccessors(SimLink ended) {
    for (SimLink link = links.get(ended.peerAddress()); link != null; link = link.predecessor) {
      link.establishIfDue();
    }
  }

  private SimLink add(Address peer) {
    SimLink link = new SimLink(this, peer);
    link.predecessor = links.put(peer, link);
    return link;
  }

  private @Nullable SimLink oldestUnclaimed(Address peer) {
    SimLink oldest = null;
    for (SimLink link = links.get(peer); link != null; link = link.predecessor) {
      if (!link.isClaimed()) {
        oldest = link;
      }
    }
    return oldest;
  }

  /** In an order that replays, since an address hashes as its text does. */
  private List<SimLink> allLinks() {
    List<SimLink> all = new ArrayList<>();
    for (SimLink latest : links.values()) {
      for (SimLink link = latest; link != null; link = link.predecessor) {
        all.add(link);
      }
    }
    return all;
  }
}
