package io.jfabric.sim.observe;

/** What crosses the network. */
public enum TransferKind {
  /** A datagram that sets a channel up. */
  DATAGRAM,
  /** A short message into a mailbox: an eager message, or one of the core's own. */
  MESSAGE,
  /** A receiver's read of a long message. */
  MESSAGE_PULL,
  PUT,
  GET,
  ATOMIC
}
