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

  State state();

  /** {@code fi_getname}. */
  Address localAddress();

  /** {@code fi_getpeer}; empty before there is a peer. */
  Optional<Address> remoteAddress();

  /** How often a message was sent again for want of an answer. */
  int retries();

  Optional<RejectReason> rejectReason();
}
