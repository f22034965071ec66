package io.jfabric;

/** What moves operations forward ({@code fi_progress}). */
public enum Progress {
  /** Reads and waits by the application ({@code FI_PROGRESS_MANUAL}). The default. */
  MANUAL,
  /** A thread per domain as well ({@code FI_PROGRESS_AUTO}). Needs {@link Threading#SAFE}. */
  AUTO,

  /**
   * Asynchronous progress as a fallback. It is as {@link #MANUAL}, but once the application has
   * made no progress for {@link Setting#STANDBY_INTERVAL}, a thread answers peers in its place.
   * That thread runs no handler and no {@link ProgressSource}, and works with either {@link
   * Threading}. In a simulation it runs only when a peer cancels a send.
   */
  STANDBY
}
