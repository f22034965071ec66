package io.jfabric;

/** What peers may do to a {@link MemoryRegion}. */
public enum Access {
  /** Reads, and with {@link #REMOTE_WRITE} fetching and comparing atomics. */
  REMOTE_READ,
  /** Writes and plain atomics. */
  REMOTE_WRITE
}
