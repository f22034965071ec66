package io.jfabric;

/**
 * A peer's wish to connect. Pass it to {@link Endpoint.Builder#openConnected}, or reject it.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects. Private data is copied at the call.
 */
public interface ConnectionRequest {
  /** The passive endpoint that the request came to. */
  PassiveEndpoint listener();

  /** The address of the endpoint that asks to connect. */
  Address remoteAddress();

  /** Refuses the connection ({@code fi_reject}); the peer gets the data with its error event. */
  void reject(byte[] privateData);
}
