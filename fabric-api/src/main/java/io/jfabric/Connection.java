package io.jfabric;

import java.util.Optional;

/** A snapshot of one connection. Immutable. */
public interface Connection {
  /** The states, after those of InfiniBand's connection manager. */
  enum State {
    IDLE,
    REQUEST_SENT,
    /** The listener has the request and has asked for more time. */
    MORE_TIME_RECEIVED,
    REQUEST_RECEIVED,
    REPLY_SENT,
    ESTABLISHED,
    DISCONNECT_SENT,
    /** Over, but still answering the peer's late messages. */
    TIME_WAIT,
    CLOSED
  }

  /** Why a connection was refused. */
  enum RejectReason {
    /** The listening application rejected it, or closed its endpoint without accepting. */
    APPLICATION,
    /** Too many requests were waiting for an answer. */
    BACKLOG_FULL,
    /** No passive endpoint is at the address. */
    NO_LISTENER,
    /** The other side gave up waiting. */
    TIMED_OUT
  }

  /** The state that the connection was in when this snapshot was taken. */
  State state();

  /** The address of this side's endpoint ({@code fi_getname}). */
  Address localAddress();

  /** The address of the peer's endpoint ({@code fi_getpeer}); empty before there is a peer. */
  Optional<Address> remoteAddress();

  /** How often a message was sent again for want of an answer. */
  int retries();

  /** Why the connection was refused, by either side; empty if it was not. */
  Optional<RejectReason> rejectReason();
}
