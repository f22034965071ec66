package io.jfabric.internal;

import java.util.concurrent.ForkJoinPool;

/**
 * The JDK's common pool, which ranks in one JVM share. A process would have a pool to itself, so a
 * task that waits for another rank's task must not keep that one from starting.
 */
public final class CommonPool {
  /** The name of a rank's own thread for the time-outs that the pool would keep. */
  public static final String TIMER_NAME = "fabric-timer";

  private CommonPool() {}

  /** Lets at least so many tasks run at once, from now on. */
  public static synchronized void provideWorkers(int count) {
    ForkJoinPool pool = ForkJoinPool.commonPool();
    try {
      if (pool.getParallelism() < count) {
        var _ = pool.setParallelism(Math.min(count, Short.MAX_VALUE));
      }
    } catch (UnsupportedOperationException _) {
      return; // The user has fixed the pool's size.
    }
    if (pool.hasQueuedSubmissions()) {
      pool.execute(() -> {}); // Only a new task starts a worker.
    }
  }
}
