package io.jfabric;

/** A snapshot of one endpoint. Immutable. */
public interface EndpointStatistics {
  /** Sends that have succeeded. */
  long messagesSent();

  /** The bytes of the sends that have succeeded, without headers. */
  long bytesSent();

  /** Receives that have succeeded. */
  long messagesReceived();

  /** The bytes of the receives that have succeeded, without headers. */
  long bytesReceived();

  /** Reads, writes and atomics that have succeeded. */
  long remoteAccesses();

  /** Operations that have failed or were cancelled. */
  long errors();

  /** Transmit slots in use. */
  int pendingTransmits();

  /** Receive slots in use. */
  int pendingReceives();

  /** Messages and rendezvous requests that wait for a receive. */
  int unexpectedMessages();

  /** What those messages take of {@link Setting#UNEXPECTED_BYTES}. */
  long unexpectedBytes();

  /** Peers that the endpoint keeps state for. */
  int peers();
}
