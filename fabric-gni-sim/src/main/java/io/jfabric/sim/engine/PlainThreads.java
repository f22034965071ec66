package io.jfabric.sim.engine;

import io.jfabric.internal.CommonPool;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;

/**
 * The threads that work for a run's ranks and that the simulation does not schedule: those that
 * ranks make, and the JDK's common pool. Changed under the engine's lock.
 */
public final class PlainThreads {
  private volatile int made;
  private volatile boolean usesCommonPool;

  /** Thread ids ascend, so later ones were made during the run. */
  private long firstId = Long.MAX_VALUE;

  /** Where the first was made. */
  List<StackTraceElement> origin = List.of();

  /** Whether one has been made since a time-out last left them time to start. */
  boolean unheard;

  PlainThreads() {}

  /** The calling rank is making a thread. */
  public void noteMade() {
    int before = made;
    made = before + 1;
    unheard = true;
    if (before == 0) {
      origin = List.of(new Throwable().getStackTrace());
    }
  }

  /** A thread that was made will never be started. */
  public void noteUnused() {
    made = Math.max(0, made - 1);
    unheard &= made > 0;
  }

  /** From now on the common pool's tasks may be a rank's. */
  public void includeCommonPool() {
    usesCommonPool = true;
  }

  /** Needs no lock. */
  public boolean anyWereMade() {
    return made > 0;
  }

  /** Needs no lock. */
  public boolean commonPoolIsBusy() {
    return usesCommonPool && !ForkJoinPool.commonPool().isQuiescent();
  }

  void noteScheduled(Thread thread) {
    firstId = Math.min(firstId, thread.threadId());
  }

  /**
   * One that runs, or will run on by itself.
   *
   * @param awaited whether a rank may be waiting for one, so that a daemon's timer counts too
   */
  Optional<Thread> atWork(boolean awaited) {
    return JvmThreads.all()
        .filter(thread -> thread != Thread.currentThread())
        .filter(
            thread ->
                JvmThreads.isInCommonPool(thread)
                    || (thread.threadId() > firstId && !JvmThreads.isService(thread)))
        // The timer of virtual threads would otherwise count for a rank's own time-out.
        .filter(thread -> anyWereMade() || !JvmThreads.isTimerOfPool(thread))
        .filter(
            thread ->
                switch (thread.getState()) {
                  case RUNNABLE -> true;
                  case TIMED_WAITING ->
                      (awaited
                              || !thread.isDaemon()
                              || JvmThreads.isInCommonPool(thread)
                              || thread.getName().equals(CommonPool.TIMER_NAME))
                          && !JvmThreads.isIdleWorker(thread);
                  default -> false;
                })
        .findFirst();
  }
}
