package io.jfabric;

/**
 * An entry of an {@link EventQueue}. Immutable. Asking for a part that its kind lacks throws {@link
 * IllegalStateException}.
 */
public interface Event {
  /** What happened. */
  enum Kind {
    /** A peer asks to connect ({@code FI_CONNREQ}). */
    CONNECTION_REQUEST,
    /** The connection is ready ({@code FI_CONNECTED}). */
    CONNECTED,
    /** The peer ended the connection, or died ({@code FI_SHUTDOWN}). */
    SHUTDOWN,
    /** A connectionless endpoint lost a peer that it had reached, and has freed its state. */
    PEER_LEFT,
    /** Connecting or accepting failed ({@code fi_eq_err_entry}). */
    ERROR
  }

  /** What happened, which decides the parts that this event has. */
  Kind kind();

  /** The endpoint concerned, for every kind but a request. */
  Endpoint endpoint();

  /** The request of a {@link Kind#CONNECTION_REQUEST}. */
  ConnectionRequest request();

  /** The other side. */
  Address peerAddress();

  /** A copy of what the peer sent with its request, acceptance or rejection; else empty. */
  byte[] privateData();

  /** The cause of an {@link Kind#ERROR} or {@link Kind#PEER_LEFT}. */
  ErrorCode error();

  /** A sentence on what happened. */
  String message();
}
