package io.jfabric;

/**
 * An endpoint with one peer ({@code FI_EP_MSG}), which its verbs name as {@link Peer#ANY}. Receives
 * may be posted at once; transmits, after {@link Event.Kind#CONNECTED}. It serves one connection.
 *
 * <p>Threads and buffers are as for any {@link Endpoint}. Private data is copied at the call.
 */
public interface ConnectedEndpoint extends Endpoint {
  /**
   * Asks a listener for a connection ({@code fi_connect}). The event queue gets the outcome.
   *
   * @param privateData for the peer's event; at most {@link ProviderInfo#maxPrivateDataBytes()}
   */
  void connect(Address listener, byte[] privateData);

  /**
   * Accepts the request that the endpoint was opened for ({@code fi_accept}).
   *
   * @param privateData for the peer's event; at most {@link ProviderInfo#maxPrivateDataBytes()}
   */
  void accept(byte[] privateData);

  /**
   * Ends the connection ({@code fi_shutdown}). What is still posted fails with {@link
   * ErrorCode#ECANCELED} on both sides, and the peer gets {@link Event.Kind#SHUTDOWN}.
   */
  void shutdown();

  /** The connection as it is now. */
  Connection connection();
}
