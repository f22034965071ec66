package io.jfabric.cli.perf;

/** One rank's part in a test at one size. Only {@link #round} and {@link #drain} are timed. */
interface Workload {
  /**
   * Gives the buffers contents that no earlier phase had. All ranks meet before the rounds start.
   */
  void prepare(int phase);

  /** One round trip, window or call. */
  void round() throws InterruptedException;

  /** Waits for what the last round left in flight. */
  default void drain() throws InterruptedException {}

  /** Ends a phase, and throws unless its data has arrived. */
  void check(int phase) throws InterruptedException;
}
