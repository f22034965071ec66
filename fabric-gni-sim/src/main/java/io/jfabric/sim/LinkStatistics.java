package io.jfabric.sim;

import java.time.Duration;

/** What one direction of a link between two routers has carried. A snapshot. Immutable. */
public interface LinkStatistics {
  /** Its kind and its routers' coordinates, such as {@code green (0,0,1)>(0,0,5)}. */
  String name();

  /** The bytes on the wire, packet overhead included. */
  long bytes();

  /** How long it was transmitting. */
  Duration busyTime();

  /** The transfers that found it occupied. */
  long stalls();

  /** How long those waited, in all. */
  Duration stallTime();

  /** The attempts across it that failed. */
  long retries();
}
