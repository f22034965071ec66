package io.jfabric;

/** The kinds of endpoint ({@code fi_ep_type}). */
public enum EndpointType {
  /** Reliable and connectionless ({@code FI_EP_RDM}). */
  RELIABLE,
  /** Reliable, with one peer ({@code FI_EP_MSG}); see {@link ConnectedEndpoint}. */
  CONNECTED,
  /**
   * Connectionless messages of bounded size, dropped when no receive is posted ({@code
   * FI_EP_DGRAM}).
   */
  DATAGRAM
}
