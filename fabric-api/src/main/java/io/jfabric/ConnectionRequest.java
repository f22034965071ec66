package io.jfabric;

/** A peer's wish to connect. Pass it to {@link Endpoint.Builder#openConnected}, or reject it. */
public interface ConnectionRequest {
  PassiveEndpoint listener();

  Address remoteAddress();

  /** Refuses the connection ({@code fi_reject}); the peer gets the data with its error event. */
  void reject(byte[] privateData);
}
