package io.jfabric.core;

import io.jfabric.Address;
import io.jfabric.Peer;

/** An entry of an address vector. */
final class CorePeer implements Peer {
  final CoreAddressVector vector;
  final int index;
  final Address address;
  boolean removed;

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
