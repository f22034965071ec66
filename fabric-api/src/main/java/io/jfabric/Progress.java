package io.jfabric;

/** What moves operations forward ({@code fi_progress}). */
public enum Progress {
  /** Reads and waits by the application ({@code FI_PROGRESS_MANUAL}). The default. */
  MANUAL,
  /** A thread per domain as well ({@code FI_PROGRESS_AUTO}). Needs {@link Threading#SAFE}. */
  AUTO
}
