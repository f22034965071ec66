package io.jfabric.core.spi;

import io.jfabric.Address;

/**
 * One address and its links. Between two NICs there is one link at a time, whichever side connects,
 * even if both do at once. The core never connects a NIC to its own address, nor to one that it has
 * a link to. The core serialises its calls with all others on the device.
 */
public interface Nic extends AutoCloseable {
  /** The address at which peers reach this NIC, which becomes that of its endpoint. */
  Address address();

  /**
   * Starts a link. It never throws for the peer's sake: a failure reaches {@link
   * LinkHandler#onDown} in a later poll.
   */
  Link connect(Address peer, LinkHandler handler);

  /**
   * Delivers a bounded amount of what has arrived, and pushes out what waits.
   *
   * @return the work done; 0 only if polling again at once would find nothing
   */
  int poll();

  /**
   * Whether closing now would lose nothing that a link has accepted. The core polls and waits for
   * this, within its linger time, before it closes the NIC.
   */
  default boolean isDrained() {
    return true;
  }

  /** Closes the links as {@link Link#close} does, and frees the address. */
  @Override
  void close();

  /**
   * Takes the links that peers start. Called only within {@link Nic#poll}, on the polling thread.
   */
  @FunctionalInterface
  interface Acceptor {
    /** Returns the handler of a new link, which is ready. Any earlier link to that peer is down. */
    LinkHandler accept(Link link);
  }
}
