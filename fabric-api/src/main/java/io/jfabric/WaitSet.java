package io.jfabric;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Waits on several queues and counters at once ({@code fid_wait} and {@code fid_poll}).
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects.
 */
public interface WaitSet extends AutoCloseable {
  /**
   * Runs the members' progress sets until one is ready ({@code fi_wait}): a queue with an entry, or
   * a counter that has changed since this set opened or last returned it. Ready members take turns.
   *
   * @return the member, or null if the time ran out
   */
  @Nullable Waitable await(Duration timeout) throws InterruptedException;

  /** Lets go of the members and ends the waits on the set. */
  @Override
  void close();
}
