package io.jfabric.launch.rank;

import org.jspecify.annotations.Nullable;

/**
 * A parent process that sees how this rank ends, after all its shutdown hooks, and ends the job if
 * that was a failure.
 */
public interface ExitSupervisor {
  /** While a reason is set, exit code 0 is a failure too. */
  void abortOnExit(@Nullable String reason);

  /** The JVM has begun to shut down. */
  default void exiting() {}

  /** Our own launcher passes on all the output of a job that it kills, and removes its files. */
  default boolean isOwnLauncher() {
    return false;
  }
}
