package io.jfabric.launch.rank;

import org.jspecify.annotations.Nullable;

/** What decides whether a rank's end fails its job. Thread-safe. */
public interface RankEnd {
  /** See {@link io.jfabric.Job#abort}. */
  void abort(int exitCode, String reason);

  /** See {@link io.jfabric.Job#abortOnExit}. */
  void abortOnExit(@Nullable String reason);

  /** See {@link io.jfabric.Job#afterLastThread}. */
  void afterLastThread(@Nullable Runnable action);

  /** Throws if the rank has left the job. */
  default void enterBarrier() {}

  default void exitBarrier() {}
}
