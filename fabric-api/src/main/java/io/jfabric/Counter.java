package io.jfabric;

import java.time.Duration;

/**
 * Counts operations that succeed and that fail ({@code fid_cntr}). Both counts and all thresholds
 * are unsigned 64-bit numbers.
 *
 * <p>Any thread may call, unless the domain has {@link Threading#DOMAIN}: the caller then
 * serialises all calls on it and its objects.
 */
public interface Counter extends Waitable {
  /** How a wait ended. */
  enum Result {
    /** The count is at or past the threshold. */
    REACHED,
    /** The error count changed during the wait ({@code FI_EAVAIL}). */
    FAILED,
    /** The whole time-out passed ({@code FI_ETIMEDOUT}). */
    TIMED_OUT
  }

  /** Runs the progress set and returns the count ({@code fi_cntr_read}). */
  long read();

  /** Runs the progress set and returns the error count ({@code fi_cntr_readerr}). */
  long readErrors();

  /** Adds to the count and starts what that triggers ({@code fi_cntr_add}). */
  void add(long amount);

  /** Sets the count and starts what that triggers ({@code fi_cntr_set}). */
  void set(long value);

  /** Adds to the error count ({@code fi_cntr_adderr}). */
  void addErrors(long amount);

  /** Sets the error count ({@code fi_cntr_seterr}). */
  void setErrors(long value);

  /**
   * Waits for the count to reach a threshold ({@code fi_cntr_wait}). An operation that failed
   * before the call does not end the wait: see {@link #readErrors} first.
   */
  @CheckReturnValue
  Result await(long threshold, Duration timeout) throws InterruptedException;
}
