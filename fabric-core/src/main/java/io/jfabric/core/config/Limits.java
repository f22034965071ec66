package io.jfabric.core.config;

import io.jfabric.core.spi.Link;

/** The limits that are the same on every provider, so that programs are too. */
public final class Limits {
  public static final int MAX_INJECT_BYTES = 256;
  public static final int MAX_DATAGRAM_BYTES = Link.MIN_PAYLOAD_BYTES;
  public static final int MAX_PRIVATE_DATA_BYTES = 256;

  private Limits() {}
}
