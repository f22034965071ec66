package io.jfabric.launch.rank;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a rank asks of its launcher, by PMI-1 or PMIx. Thread-safe, also during a barrier. */
public interface ProcessManager {
  int rank();

  int size();

  /** Publishes a value, to be seen after the next barrier. Each key may be put once in a job. */
  void put(String key, String value);

  /** The value that a rank put, or null. See {@link #answersForAbsentKeys}. */
  @Nullable String find(int owner, String key);

  /** If false, looking for a key that was never put may wait for good. */
  boolean answersForAbsentKeys();

  /** Completes when every rank has entered. A rank enters one barrier at a time. */
  CompletableFuture<?> enterBarrier();

  /** Asks the launcher to end every rank. */
  void abort(int status, String reason);

  /** Finalizes: tells the launcher that this rank's exit will be no failure. */
  void leave();

  LauncherConnection connection();
}
