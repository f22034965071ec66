package io.jfabric.core.spi;

import java.util.function.BooleanSupplier;

/**
 * How long one domain's waits spin and yield before they sleep. It learns whether its core is
 * shared, and whether sleeping pays. Only the thread that drives the domain calls it.
 */
final class SpinPolicy {
  /** Enough for the answer to a small message on shared memory. */
  private static final int BRIEF_POLLS = 128;

  /** A peer on another core answers well within this. */
  private static final long SPIN_NANOS = 10_000;

  /**
   * The same beside a thread that computes, such as the JIT compiler. A yield then costs a time
   * slice, in which the peer falls asleep, so the spinning must outlast the peer's wake-up. Any
   * more is lost whenever the peer is itself waiting for a core.
   */
  private static final long SPIN_BESIDE_WORK_NANOS = 300_000;

  /** Yielding lets a peer that shares this core answer, and is cheaper than sleep and wake-up. */
  private static final long SHORT_PATIENCE_NANOS = 100_000;

  /**
   * Longer than a wake-up. Otherwise two peers that have slept once keep falling asleep, each while
   * the other wakes.
   */
  private static final long LONG_PATIENCE_NANOS = 3_000_000;

  /** A yield that takes this much longer than the quickest has let another thread run. */
  private static final long SWITCH_NANOS = 1_000;

  /** One that takes this long has met a thread that computes, which more yields would only feed. */
  private static final long TIME_SLICE_NANOS = 700_000;

  // An interrupt makes a yield slow, and the kernel may resume a thread although others wait. So
  // it is the share of slow yields that counts: the score rises once that is over a quarter.
  private static final int SLOW_YIELD_SCORE = 3;
  private static final int CROWDED_SCORE = 8;
  private static final int MAX_SCORE = 24;

  private final BooleanSupplier oversubscribed;
  private long quickestYieldNanos = SWITCH_NANOS;
  private int score;
  private boolean besideWork;
  private long patienceNanos = SHORT_PATIENCE_NANOS;
  private boolean slept;
  private long sleepyWaitStartNanos;

  /** Takes the test of whether more threads may wait on this host than it has CPUs. */
  SpinPolicy(BooleanSupplier oversubscribed) {
    this.oversubscribed = oversubscribed;
  }

  int briefPolls() {
    return isCrowded() ? 0 : BRIEF_POLLS;
  }

  /** As {@link Scheduler#spin}. */
  @SuppressWarnings("ThreadPriorityCheck") // The yield is for speed; nothing relies on it.
  boolean spin(long idleNanos) {
    if (idleNanos < spinNanos() && !slept) {
      Thread.onSpinWait();
      return true;
    }
    long nowNanos = System.nanoTime();
    if (!staysAwake(idleNanos, nowNanos)) {
      return false;
    }
    if (idleNanos >= spinNanos()) {
      Thread.yield();
      noteYield(System.nanoTime() - nowNanos);
    }
    return true;
  }

  /** How long a wait keeps its core before it yields. */
  long spinNanos() {
    if (isCrowded()) {
      return 0;
    }
    return besideWork ? SPIN_BESIDE_WORK_NANOS : SPIN_NANOS;
  }

  /** Patience is long while sleeps are short, and short once one has been long. */
  boolean staysAwake(long idleNanos, long nowNanos) {
    if (idleNanos >= patienceNanos) {
      besideWork = false;
      slept = true;
      sleepyWaitStartNanos = nowNanos - idleNanos;
      return false;
    }
    if (slept) {
      slept = false;
      boolean wasShort = nowNanos - sleepyWaitStartNanos < patienceNanos + LONG_PATIENCE_NANOS;
      patienceNanos = wasShort ? LONG_PATIENCE_NANOS : SHORT_PATIENCE_NANOS;
    }
    return true;
  }

  /** A sleep that the clock ended says nothing of how soon messages come. */
  void timedOut() {
    slept = false;
    besideWork = false;
    patienceNanos = SHORT_PATIENCE_NANOS;
  }

  void noteYield(long yieldNanos) {
    quickestYieldNanos = Math.min(quickestYieldNanos, yieldNanos);
    // Ranks that share a core would take each other's long spins for work, and never stop them.
    besideWork = yieldNanos >= TIME_SLICE_NANOS && !oversubscribed.getAsBoolean();
    boolean slow = yieldNanos > quickestYieldNanos + SWITCH_NANOS && !besideWork;
    score = Math.clamp(score + (slow ? SLOW_YIELD_SCORE : -1L), 0, MAX_SCORE);
  }

  /** Whether other threads seem to take short turns on this core, as ranks that wait do. */
  private boolean isCrowded() {
    return score >= CROWDED_SCORE;
  }
}
