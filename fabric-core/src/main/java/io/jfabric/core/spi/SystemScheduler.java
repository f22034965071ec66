package io.jfabric.core.spi;

import java.security.SecureRandom;
import java.util.concurrent.locks.LockSupport;

/** {@link Scheduler#system()}. */
final class SystemScheduler implements Scheduler {
  static final Scheduler INSTANCE = new SystemScheduler();

  /** Enough for the answer to a small message on shared memory. */
  private static final int BRIEF_POLLS = 128;

  /** A peer on another core answers well within this. */
  private static final long SPIN_NANOS = 5_000;

  /** Yielding lets a peer that shares this core answer, and is cheaper than sleep and wake-up. */
  private static final long YIELD_NANOS = 100_000;

  /** The same while the core is shared: a peer answers only after the others have had a turn. */
  private static final long CROWDED_YIELD_NANOS = 2_000_000;

  /** A yield that takes this much longer than the quickest has let another thread run. */
  private static final long SWITCH_NANOS = 1_500;

  /** The kernel may resume a thread that yields although others wait, so one proves nothing. */
  private static final int QUICK_YIELDS_WHEN_ALONE = 32;

  // Only hints, so threads may race for them.
  private int quickestYieldNanos = 10_000;
  private int quickYields = QUICK_YIELDS_WHEN_ALONE;

  private SystemScheduler() {}

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public long randomLong() {
    return Chance.SOURCE.nextLong();
  }

  @Override
  public void idle() {}

  @Override
  public int briefPolls() {
    return isCrowded() ? 0 : BRIEF_POLLS;
  }

  @Override
  public boolean spin(long idleNanos) {
    boolean crowded = isCrowded();
    if (idleNanos >= (crowded ? CROWDED_YIELD_NANOS : YIELD_NANOS)) {
      return false;
    }
    if (idleNanos < SPIN_NANOS && !crowded) {
      Thread.onSpinWait();
    } else {
      yieldAndLearn();
    }
    return true;
  }

  /** Whether other threads seem to be waiting for this core. */
  private boolean isCrowded() {
    return quickYields < QUICK_YIELDS_WHEN_ALONE;
  }

  @SuppressWarnings("ThreadPriorityCheck") // The yield is for speed; nothing relies on it.
  private void yieldAndLearn() {
    long startNanos = System.nanoTime();
    Thread.yield();
    long yieldNanos = System.nanoTime() - startNanos;
    if (yieldNanos < quickestYieldNanos) {
      quickestYieldNanos = (int) yieldNanos;
    }
    if (yieldNanos > quickestYieldNanos + SWITCH_NANOS) {
      quickYields = 0;
    } else if (isCrowded()) {
      quickYields++;
    }
  }

  @Override
  public void park(long timeoutNanos) {
    LockSupport.parkNanos(timeoutNanos);
  }

  @Override
  public void unpark(Thread thread) {
    LockSupport.unpark(thread);
  }

  @Override
  public void startDaemon(String name, Runnable task) {
    Thread.ofPlatform().daemon().name(name).start(task);
  }

  private static final class Chance {
    static final SecureRandom SOURCE = new SecureRandom();
  }
}
