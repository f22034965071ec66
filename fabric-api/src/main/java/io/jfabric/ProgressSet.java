package io.jfabric;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * What runs when a queue or counter is read or waited on: the endpoints that are bound to it or
 * triggered by it, and the sources added here.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects.
 */
public interface ProgressSet {
  /**
   * Adds a source. Additions are counted: one added twice runs once a pass, and leaves at its
   * second removal. A source cannot wake a sleeping wait, so such a wait runs it every millisecond.
   */
  void add(ProgressSource source);

  /**
   * Takes back one addition.
   *
   * @throws IllegalArgumentException if the source is not in the set
   */
  void remove(ProgressSource source);

  /** Runs the endpoints, then the sources in the order of their addition. Returns the work done. */
  int progress();

  /**
   * Runs the set until the condition holds, sleeping when there is nothing to do. Any thread that
   * makes progress may ask the condition, and what it throws is thrown here. It must be quick and
   * must not call the fabric; whatever changes it from outside then calls {@link #signal()}.
   *
   * @return false if the time ran out
   */
  boolean await(BooleanSupplier condition, Duration timeout) throws InterruptedException;

  /** Makes {@link #await} check its condition again. Any thread may call, under any threading. */
  void signal();
}
