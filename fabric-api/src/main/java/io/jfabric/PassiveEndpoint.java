package io.jfabric;

/**
 * Listens for connections ({@code fid_pep}). Requests arrive on its event queue.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects.
 */
public interface PassiveEndpoint extends AutoCloseable {
  /** What {@link ConnectedEndpoint#connect} takes. */
  Address address();

  /** Stops listening and rejects the requests that no endpoint has taken. Connections carry on. */
  @Override
  void close();

  /** Builds a passive endpoint. Not thread-safe. */
  interface Builder {
    /** Where requests go. Required. */
    Builder eventQueue(EventQueue events);

    /** How many requests may wait for an answer before more are refused; 128 by default. */
    Builder backlog(int requests);

    /** Starts listening ({@code fi_listen}). */
    PassiveEndpoint listen();
  }
}
