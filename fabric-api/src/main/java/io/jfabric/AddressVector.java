package io.jfabric;

import java.util.Optional;

/**
 * A table of peers ({@code FI_AV_TABLE}), which the endpoints of one domain may share.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects.
 */
public interface AddressVector extends AutoCloseable {
  /**
   * Gives the address the lowest free index ({@code fi_av_insert}), or returns its peer if it is
   * there already. An endpoint's own address is as good as any. Nothing is contacted until the peer
   * is used.
   *
   * @throws IllegalArgumentException if the address is not one of this provider's
   */
  Peer insert(Address address);

  /**
   * Inserts an endpoint of another job, which has another key ({@code fi_av_insert_auth_key}).
   * Connections that this domain makes to it prove that key. Providers that need no key ignore it.
   *
   * @param authKey the other job's {@link Job#authKey()}
   * @throws IllegalArgumentException if the address is not one of this provider's
   */
  default Peer insert(Address address, String authKey) {
    return insert(address);
  }

  /** Frees the peer's index ({@code fi_av_remove}). Operations already posted carry on. */
  void remove(Peer peer);

  /** The peer at an index, if there is one ({@code fi_av_lookup}). */
  Optional<Peer> lookUp(int index);

  /** The peer with an address, if there is one. */
  Optional<Peer> lookUp(Address address);

  /** The number of peers. */
  int size();

  /**
   * Closes the table ({@code fi_close}).
   *
   * @throws FabricException with {@link ErrorCode#EBUSY} while an endpoint uses it
   */
  @Override
  void close();
}
