package io.jfabric.mpi.engine;

/**
 * A task that is a point-to-point message: it can be cancelled, and its status tells what it
 * matched.
 */
public interface Matching {
  /** Asks to cancel. The task still ends once, cancelled or not. */
  void cancel();

  int matchedSource();

  int matchedTag();

  long matchedBytes();

  boolean isCancelled();
}
