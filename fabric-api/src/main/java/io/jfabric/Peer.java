package io.jfabric;

/**
 * An address's handle in one {@link AddressVector} ({@code fi_addr_t}). Once removed it is refused
 * everywhere, so it never reaches the next owner of its index. Compared by identity. Any thread may
 * use it.
 */
public interface Peer {
  /**
   * No peer in particular ({@code FI_ADDR_UNSPEC}): any source in a receive, and the one peer of a
   * {@link ConnectedEndpoint} in a transmit. It has no index and no address.
   */
  Peer ANY = AnyPeer.INSTANCE;

  /** The place in the address vector; -1 for {@link #ANY}. */
  int index();

  /** The address that was inserted. */
  Address address();
}
