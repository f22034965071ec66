package io.jfabric.launch.rank;

/** What a rank asks of its launcher, by PMI-1 or PMIx. Thread-safe. */
public interface ProcessManager extends KeyValueSpace {
  /** Asks the launcher to end every rank. */
  void abort(int status, String reason);

  /** Finalizes: tells the launcher that this rank's exit will be no failure. */
  void leave();

  LauncherConnection connection();
}
