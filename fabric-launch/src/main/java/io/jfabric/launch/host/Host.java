package io.jfabric.launch.host;

import java.io.IOException;

/** The ranks of a job that run on one host. Thread-safe. */
public interface Host {
  /** Starts the ranks, unless the job has ended already. */
  void start() throws IOException;

  /** Sends a rank some lines of PMI-1. */
  void reply(int rank, String lines);

  /** Asks the ranks that still run to end, without waiting. */
  void terminate(boolean failed);

  /**
   * After {@link #terminate}: returns when no rank is left, each exit has been reported, and the
   * job's files and cores have been given back.
   */
  void awaitEnd() throws InterruptedException;

  /** After {@link #awaitEnd}: returns when the ranks' output has been passed on. */
  void awaitOutput() throws InterruptedException;
}
