package io.jfabric.core.spi;

/**
 * The clock, random numbers and threads, so that a simulator can own all three. The core holds no
 * lock when it calls {@link #idle}, {@link #spin} or {@link #park}, so another thread may run in
 * them. Thread-safe.
 */
public interface Scheduler {
  /** The real clock, secure random numbers and the JVM's threads, for one device. */
  static Scheduler system() {
    return new SystemScheduler();
  }

  /**
   * Nanoseconds on a clock for differences, like {@link System#nanoTime()}; virtual in a simulator.
   */
  long nanoTime();

  /** Random bits, for keys. */
  long randomLong();

  /** The application has read or polled and found nothing. A simulator charges time for it. */
  void idle();

  /** How often a wait polls, with the lock held, before it reads the clock or pauses. */
  default int briefPolls() {
    return 0;
  }

  /**
   * Pauses between two polls of a wait.
   *
   * @param idleNanos how long the wait has found nothing to do
   * @return false, at once, if the wait should sleep instead
   */
  boolean spin(long idleNanos);

  /** The wait that spins has run out of time, so its spinning was in vain. */
  default void timedOut() {}

  /**
   * As {@link java.util.concurrent.locks.LockSupport#parkNanos(long)}.
   *
   * @param timeoutNanos {@link Long#MAX_VALUE} for no limit
   */
  void park(long timeoutNanos);

  /** As {@link java.util.concurrent.locks.LockSupport#unpark}. It must not switch threads. */
  void unpark(Thread thread);

  /**
   * Starts a thread that keeps neither the JVM nor a simulation alive. It must not switch threads.
   */
  void startDaemon(String name, Runnable task);

  /**
   * Whether a wait that makes no progress should wake up to say so in the log. A simulator finds
   * deadlocks by itself, and such a timer would hide them.
   */
  default boolean warnsOfStalls() {
    return true;
  }
}
