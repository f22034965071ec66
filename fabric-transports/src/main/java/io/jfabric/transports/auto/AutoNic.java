package io.jfabric.transports.auto;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.spi.Nic;
import io.jfabric.transports.shm.ShmDevice;
import io.jfabric.transports.tcp.TcpDevice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One address over a NIC of each transport. The link to a peer on another host is TCP's own; the
 * link to a neighbour is a {@link NeighbourLink}.
 */
final class AutoNic implements Nic {
  private final Acceptor acceptor;
  private final @Nullable ShmDevice shmDevice;
  private final @Nullable Nic shm;
  private final Nic tcp;
  private final AutoAddress own;

  /** By the peer's shm address, which is all that a link that has just arrived by shm tells. */
  private final Map<Address, NeighbourLink> neighbours = new HashMap<>();

  private final List<NeighbourLink> yetToGreet = new ArrayList<>();

  AutoNic(Acceptor acceptor, boolean listens, @Nullable ShmDevice shmDevice, TcpDevice tcpDevice) {
    this.acceptor = acceptor;
    this.shmDevice = shmDevice;
    Nic near =
        shmDevice == null
            ? null
            : AutoDevice.ifPossible(() -> shmDevice.openNic(this::acceptByShm, listens));
    Address nearAddress = near == null ? null : near.address();
    try {
      tcp =
          tcpDevice.openNic(
              this::acceptByTcp, listens, tcpAddress -> AutoAddress.write(tcpAddress, nearAddress));
    } catch (RuntimeException e) {
      if (near != null) {
        near.close();
      }
      throw e;
    }
    shm = near;
    own = AutoAddress.of(tcp.address());
  }

  @Override
  public Address address() {
    return tcp.address();
  }

  /** The peer's shm address if it is a neighbour. */
  @Nullable Address shmAddressOf(Address peer) {
    AutoAddress parts = AutoAddress.of(peer);
    return own.isNeighbourOf(parts) ? parts.shm() : null;
  }

  @Override
  public Link connect(Address peer, LinkHandler handler) {
    Address near = shmAddressOf(peer);
    if (near == null) {
      return tcp.connect(peer, handler);
    }
    NeighbourLink link = neighbour(near);
    link.connect(peer, handler);
    return link;
  }

  NeighbourLink neighbour(Address near) {
    return neighbours.computeIfAbsent(near, key -> new NeighbourLink(this, key));
  }

  private LinkHandler acceptByShm(Link arrived) {
    NeighbourLink former = neighbours.get(arrived.peerAddress());
    if (former != null && former.isOpen()) {
      // The peer has left its TCP link and found room in shared memory since.
      former.supersede();
    }
    return neighbour(arrived.peerAddress()).arriveByShm(arrived);
  }

  private LinkHandler acceptByTcp(Link arrived) {
    Address near;
    try {
      near = shmAddressOf(arrived.peerAddress());
    } catch (IllegalArgumentException malformed) {
      // The core checks every initiator's address, and rejects this one.
      near = null;
    }
    return near == null ? acceptor.accept(arrived) : neighbour(near).arriveByTcp(arrived);
  }

  boolean reachesByShm(Address near) {
    return shmDevice != null && shmDevice.reaches(near);
  }

  Nic shm() {
    return requireNonNull(shm);
  }

  Nic tcp() {
    return tcp;
  }

  Acceptor acceptor() {
    return acceptor;
  }

  /** Has a link try again to greet its peer after each poll. */
  void greetLater(NeighbourLink link) {
    if (!yetToGreet.contains(link)) {
      yetToGreet.add(link);
    }
  }

  void forget(Address near) {
    neighbours.remove(near);
  }

  @Override
  public int poll() {
    int work = (shm == null ? 0 : shm.poll()) + tcp.poll();
    return yetToGreet.isEmpty() ? work : work + greet();
  }

  private int greet() {
    int waiting = yetToGreet.size();
    yetToGreet.removeIf(NeighbourLink::tryToGreet);
    return waiting - yetToGreet.size();
  }

  @Override
  public boolean isDrained() {
    return (shm == null || shm.isDrained()) && tcp.isDrained();
  }

  @Override
  public void close() {
    try {
      if (shm != null) {
        shm.close();
      }
    } finally {
      tcp.close();
    }
  }
}
