package io.jfabric.launch.rank;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One rank's access to the values and the barrier of its job. Thread-safe, also during a barrier.
 */
public interface KeyValueSpace {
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
}
