package io.jfabric;

/** The operations of an endpoint that a {@link Counter} can be bound to ({@code fi_ep_bind}). */
public enum Counted {
  SEND,
  RECEIVE,
  /** Reads, and fetching and comparing atomics. */
  READ,
  /** Writes and plain atomics. */
  WRITE,
  /** Peers' reads through this endpoint. Needs {@link Capability#RMA_EVENT}. */
  REMOTE_READ,
  /** Peers' writes through this endpoint. Needs {@link Capability#RMA_EVENT}. */
  REMOTE_WRITE
}
