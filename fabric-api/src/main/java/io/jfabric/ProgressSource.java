package io.jfabric;

/**
 * Work of the application's that runs with a {@link ProgressSet}.
 *
 * <p>It runs on whichever thread reads or waits, or on the domain's own under {@link
 * Progress#AUTO}.
 */
@FunctionalInterface
public interface ProgressSource {
  /**
   * Does what can be done without blocking, and may call the fabric. A set runs it on one thread at
   * a time and never within itself. An exception is logged, and the pass goes on.
   *
   * @return the work done, 0 for none
   */
  int progress();
}
