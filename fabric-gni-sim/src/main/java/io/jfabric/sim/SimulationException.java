package io.jfabric.sim;

import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A run did not end well. The message gives the virtual time and the seed that replays it. Any
 * thread may read it.
 */
public abstract class SimulationException extends RuntimeException {
  /** What went wrong. */
  public enum Kind {
    /** A thread of a rank threw the {@link #getCause() cause}, or a rank exited with a status. */
    RANK_FAILED,
    /** A rank called {@link io.jfabric.Job#abort}. */
    ABORTED,
    /** Every thread waits, and nothing is on its way. */
    DEADLOCK,
    /** Threads poll, or wait with time-outs, again and again, and nothing is on its way. */
    ENDLESS_POLLING,
    /** A thread blocks in something that the simulator does not schedule, and holds up the rest. */
    BLOCKED_OUTSIDE
  }

  /**
   * For the simulator's own subclasses; a program only catches this exception.
   *
   * @param cause what a rank threw, or null
   */
  protected SimulationException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Why the run ended badly. */
  public abstract Kind kind();

  /** The rank that failed or aborted; empty if no single one is to blame. */
  public abstract OptionalInt rank();

  /** The code that was given to an abort or an exit; otherwise 1. */
  public abstract int exitCode();

  /** The threads that were stuck, by rank; empty if a rank failed or aborted. */
  public abstract List<BlockedThread> blockedThreads();
}
