package io.jfabric.core.spi;

import java.security.SecureRandom;
import java.util.concurrent.locks.LockSupport;

/** {@link Scheduler#system()}. */
enum SystemScheduler implements Scheduler {
  INSTANCE;

  /** A peer on another core answers well within this. */
  private static final long SPIN_NANOS = 5_000;

  /** Yielding lets a peer that shares this core answer, and is cheaper than sleep and wake-up. */
  private static final long YIELD_NANOS = 100_000;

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
  @SuppressWarnings("ThreadPriorityCheck") // The yield is for speed; nothing relies on it.
  public boolean spin(long idleNanos) {
    if (idleNanos < SPIN_NANOS) {
      Thread.onSpinWait();
    } else if (idleNanos < YIELD_NANOS) {
      Thread.yield();
    }
    return idleNanos < YIELD_NANOS;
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
