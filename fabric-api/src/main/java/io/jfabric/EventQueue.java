package io.jfabric;

import java.time.Duration;
import java.util.Optional;

/**
 * Where connections and peers report what happens to them ({@code fid_eq}). It drops nothing.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects.
 */
public interface EventQueue extends Waitable {
  /** Runs the progress set and takes the oldest event, errors included ({@code fi_eq_read}). */
  Optional<Event> read();

  /**
   * Runs the progress set until there is an event, and takes the oldest, errors included ({@code
   * fi_eq_sread}).
   *
   * @return empty if the time ran out
   */
  Optional<Event> await(Duration timeout) throws InterruptedException;
}
