package io.jfabric.cli.perf;

/** One rank's way to the others, through one API. Every rank makes the same calls. */
interface Team {
  Workload workload(long bytes) throws InterruptedException;

  /** The greatest of all ranks' values. No rank returns before all have called. */
  long max(long value) throws InterruptedException;

  /** Ends a successful run. After a failure the whole job ends instead. */
  void leave() throws InterruptedException;
}
