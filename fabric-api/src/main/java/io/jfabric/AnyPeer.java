package io.jfabric;

/** {@link Peer#ANY}. */
enum AnyPeer implements Peer {
  INSTANCE;

  @Override
  public int index() {
    return -1;
  }

  @Override
  public Address address() {
    throw new IllegalStateException("Peer.ANY has no address");
  }

  @Override
  public String toString() {
    return "any peer";
  }
}
