package io.jfabric.core.peer;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.progress.DeviceSleep;
import io.jfabric.core.progress.Poller;
import io.jfabric.core.progress.ProgressEngine;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A NIC, with the channels that have something to send. A listener shares its port with its
 * connections.
 */
public final class Port implements Poller {
  private final Nic nic;
  private final Address address;
  private final ProgressEngine engine;
  private final DeviceSleep sleep;
  private final BlockPool blocks;
  private final Chain<VirtualChannel> busy = new Chain<>();
  private @Nullable LoopbackLink loopback;
  private int holders = 1;

  Port(Nic nic, ProgressEngine engine, DeviceSleep sleep, BlockPool blocks) {
    this.nic = nic;
    this.engine = engine;
    this.sleep = sleep;
    this.blocks = blocks;
    address = nic.address();
  }

  /** Closes a link that a peer has started, and returns its handler. */
  static LinkHandler refuse(Link link) {
    link.close();
    return ClosedLinkHandler.INSTANCE;
  }

  public Address address() {
    return address;
  }

  public Link connect(Address peer, LinkHandler handler) {
    sleep.wake();
    if (peer.equals(address)) {
      loopback = new LoopbackLink(address, handler, sleep);
      return loopback;
    }
    return nic.connect(peer, handler);
  }

  /** A link has taken a frame, and the provider may need a poll to finish it. */
  public void requestPoll() {
    sleep.wake();
  }

  Outbox newOutbox(Link link, long framesTaken) {
    return new Outbox(link, framesTaken, blocks, sleep);
  }

  /** Has the channel pumped after every poll, until it has nothing to send. */
  void markBusy(Chain.Node<VirtualChannel> channel) {
    if (!channel.isLinked()) {
      busy.addLast(channel);
    }
    sleep.wake();
  }

  @Override
  public int poll() {
    int work = nic.poll();
    if (loopback != null) {
      work += loopback.poll();
    }
    return busy.isEmpty() ? work : work + pumpChannels();
  }

  private int pumpChannels() {
    int work = 0;
    for (Chain.Node<VirtualChannel> node = busy.firstNode(); node != null; ) {
      work += node.item().pump();
      // Only this loop unlinks, so the neighbour is still there.
      Chain.Node<VirtualChannel> next = node.next();
      if (node.item().hasNothingToSend()) {
        node.unlink();
      }
      node = next;
    }
    return work;
  }

  /** Whether the endpoint of these peers would lose nothing by letting go of the port. */
  public boolean isDrained(PeerTable peers) {
    for (Chain.Node<VirtualChannel> node = busy.firstNode(); node != null; node = node.next()) {
      Remote remote = node.item().remote();
      if (remote.table == peers && !node.item().hasNothingToSend()) {
        return false;
      }
    }
    return holders > 1 || nic.isDrained();
  }

  public Port retain() {
    holders++;
    return this;
  }

  public void release() {
    if (--holders == 0) {
      engine.remove(this);
      nic.close();
    }
  }

  private enum ClosedLinkHandler implements LinkHandler {
    INSTANCE;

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
