package io.jfabric.core.peer;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Peer;
import io.jfabric.core.domain.DomainObject;
import io.jfabric.core.domain.DomainObjects;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Peers by index and by address. */
public final class CoreAddressVector extends DomainObject implements AddressVector {
  private final Ports ports;
  private final List<@Nullable CorePeer> byIndex = new ArrayList<>(0);
  private final Map<Address, CorePeer> byAddress = new HashMap<>(2);
  private final PriorityQueue<Integer> freeIndices = new PriorityQueue<>(1);

  public CoreAddressVector(DomainObjects home, Ports ports) {
    super(home, "address vector");
    this.ports = ports;
  }

  @Nullable CorePeer find(Address address) {
    return byAddress.get(address);
  }

  /** Takes an argument that must be one of this vector's peers. */
  CorePeer own(Peer peer) {
    if (peer instanceof CorePeer known && known.vector == this && !known.removed) {
      return known;
    }
    throw unknown(peer);
  }

  private IllegalArgumentException unknown(Peer peer) {
    if (requireNonNull(peer, "peer") == Peer.ANY) {
      return new IllegalArgumentException("Peer.ANY names nobody here; pass a peer from " + this);
    }
    boolean removed = peer instanceof CorePeer known && known.vector == this;
    return new IllegalArgumentException(
        peer
            + (removed ? " was removed from " : " does not come from ")
            + this
            + ", which holds "
            + byAddress.size()
            + " peers; insert its address there and use the result");
  }

  @Override
  public Peer insert(Address address) {
    return lock.call(
        () -> {
          checkOpen();
          ports.checkAddress(address);
          return byAddress.computeIfAbsent(address, this::place);
        });
  }

  @Override
  public Peer insert(Address address, String authKey) {
    requireNonNull(authKey, "authKey");
    Peer peer = insert(address);
    lock.run(() -> ports.setAuthKey(address, authKey));
    return peer;
  }

  private CorePeer place(Address address) {
    if (freeIndices.isEmpty()) {
      freeIndices.add(byIndex.size());
      byIndex.add(null);
    }
    CorePeer peer = new CorePeer(this, freeIndices.remove(), address);
    byIndex.set(peer.index, peer);
    return peer;
  }

  @Override
  public void remove(Peer peer) {
    lock.run(
        () -> {
          checkOpen();
          CorePeer known = own(peer);
          known.removed = true;
          known.remote = null;
          byAddress.remove(known.address());
          byIndex.set(known.index, null);
          freeIndices.add(known.index);
        });
  }

  @Override
  public Optional<Peer> lookUp(int index) {
    return lock.call(
        () -> {
          checkOpen();
          return index < 0 || index >= byIndex.size()
              ? Optional.<Peer>empty()
              : Optional.<Peer>ofNullable(byIndex.get(index));
        });
  }

  @Override
  public Optional<Peer> lookUp(Address address) {
    requireNonNull(address, "address");
    return lock.call(
        () -> {
          checkOpen();
          return Optional.<Peer>ofNullable(find(address));
        });
  }

  @Override
  public int size() {
    return lock.call(byAddress::size);
  }

  @Override
  protected void release() {}
}
