package io.jfabric.core.peer;

import io.jfabric.Address;
import io.jfabric.Peer;
import org.jspecify.annotations.Nullable;

/** An entry of an address vector. */
public final class CorePeer implements Peer {
  final CoreAddressVector vector;
  final int index;
  private final Address address;
  boolean removed;

  /** Its state in the endpoint that used it last, which spares that one a look-up. */
  @Nullable Remote remote;

  CorePeer(CoreAddressVector vector, int index, Address address) {
    this.vector = vector;
    this.index = index;
    this.address = address;
  }

  @Override
  public int index() {
    return index;
  }

  @Override
  public Address address() {
    return address;
  }

  @Override
  public String toString() {
    return "peer " + index + " (" + address + ")";
  }
}
