package io.jfabric.tools.live;

import java.io.IOException;
import java.io.Serializable;

/** The way to the monitors of a job's ranks, apart from the fabric that the program uses. */
interface Peers {
  /** An interrupt ends the call. */
  Serializable call(int rank, Request request) throws IOException;

  /** What to add to a rank's clock to get this one's. */
  default long clockOffset(int rank) throws IOException {
    return 0;
  }

  /** Learns where ranks are, while the launcher still answers. */
  default void locate(int ranks) {}

  default void close() {}
}
