package io.jfabric.tools.live;

import io.jfabric.Job;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;

/**
 * Runs the tools' work on daemon threads of their own, whose failures never reach the program. They
 * are platform threads, since the program may keep every carrier busy.
 */
final class Tasks {
  private static final Logger LOG = Loggers.of(Tasks.class);
  private static final int FAN_OUT = 32;

  interface Task {
    void run() throws IOException, InterruptedException;
  }

  interface RankTask {
    void run(int rank) throws IOException, InterruptedException;
  }

  private final ThreadFactory threads =
      Thread.ofPlatform().daemon().name("jfabric-tools").factory();
  private final ExecutorService pool = Executors.newCachedThreadPool(threads);

  /**
   * How long a rank has to answer, which may have to load its tools first and share a core. One
   * that is later is left out of a report, and keeps a deadlock from being certain.
   */
  static long patienceNanos(Job job) {
    return TimeUnit.MILLISECONDS.toNanos(
        4000 + 250L * Math.min(64, job.localRanks().size()) + 5L * job.size());
  }

  void start(Task task) {
    var _ = submit(task);
  }

  /** Interrupts the task if it takes longer. It outlasts an interrupt of the caller's. */
  void await(Task task, long nanos) throws IOException {
    Future<?> future = submit(task);
    long deadlineNanos = System.nanoTime() + nanos;
    boolean interrupted = false;
    try {
      while (true) {
        try {
          future.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
          return;
        } catch (InterruptedException _) {
          interrupted = true;
        } catch (ExecutionException | TimeoutException e) {
          future.cancel(true);
          throw new IOException(e);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Runs a task for each rank, several at once, and gives up on those that fail or take longer. */
  void forEach(List<Integer> ranks, RankTask task, long nanos) {
    ExecutorService limited = Executors.newFixedThreadPool(FAN_OUT, threads);
    try {
      var _ =
          limited.invokeAll(
              ranks.stream().map(rank -> logged(() -> task.run(rank))).toList(),
              nanos,
              TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      limited.shutdownNow();
    }
  }

  void stop() {
    pool.shutdownNow();
  }

  private Future<?> submit(Task task) {
    return pool.submit(logged(task));
  }

  private static Callable<Boolean> logged(Task task) {
    return () -> {
      try {
        task.run();
        return true;
      } catch (IOException | InterruptedException e) {
        LOG.debug("a task of the tools has ended early", e);
        throw e;
      } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
        LOG.warn("The tools have failed at a task; the job goes on", e);
        throw e;
      }
    };
  }
}
