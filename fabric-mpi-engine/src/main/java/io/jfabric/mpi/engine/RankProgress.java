package io.jfabric.mpi.engine;

import io.jfabric.Domain;
import io.jfabric.DomainTools;
import io.jfabric.InPlaceCompletion;
import io.jfabric.Job;
import io.jfabric.QueueingEndpoint;
import io.jfabric.mpi.data.Guard;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A rank's polls and waits. Like their native kin, the waits outlast an interrupt and leave it set.
 */
public final class RankProgress {
  private static final Duration FOREVER = Duration.ofSeconds(Long.MAX_VALUE);
  private static final int IDLE_POLLS_PER_YIELD = 64;
  private static final int POLLS_PER_PARK = 1024;

  private final Job job;
  private final Domain domain;
  private final DomainTools tools;
  private final QueueingEndpoint endpoint;
  private final Guard guard;
  private final boolean observed;
  private int idlePolls;
  private int virtualPolls;

  /** One attempt at a wait, which returns whether that is over. */
  private interface Wait {
    boolean await(Duration timeout) throws InterruptedException;
  }

  RankProgress(Job job, Domain domain, QueueingEndpoint endpoint, Guard guard) {
    this.job = job;
    this.domain = domain;
    tools = domain.tools();
    this.endpoint = endpoint;
    this.guard = guard;
    observed = tools.isObserved();
  }

  /** Does what can be done without waiting. */
  @SuppressWarnings("ThreadPriorityCheck") // The yield is a courtesy; nothing depends on it.
  public void poll() {
    int work;
    guard.enter();
    try {
      work = domain.progress();
    } finally {
      guard.leave();
    }
    if (work > 0) {
      idlePolls = 0;
    } else if (++idlePolls % IDLE_POLLS_PER_YIELD == 0) {
      // The rank or the virtual thread that the caller spins for may need this very core.
      Thread.yield();
    }
    if (guard.isConcurrent()
        && Thread.currentThread().isVirtual()
        && ++virtualPolls % POLLS_PER_PARK == 0) {
      // Threads that only yield can pass a carrier among themselves, and keep all others off it.
      LockSupport.parkNanos(1);
    }
  }

  /** Polls on behalf of a call that a checking tool may find spinning. */
  public void poll(Object label) {
    if (observed) {
      tools.labelWaits(label);
    }
    poll();
  }

  /** Waits for an entry, at a cost that does not grow with the other threads that wait. */
  public void await(InPlaceCompletion entry, Object label) {
    tools.labelWaits(label);
    boolean interrupted = false;
    guard.enter();
    try {
      for (boolean done = false; !done; ) {
        try {
          done = endpoint.await(entry, FOREVER);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      guard.leave();
      restore(interrupted);
    }
  }

  public void await(Task task, Object label) {
    await(task.entry(), label);
  }

  /** Returns false if the time ran out. */
  public boolean await(Task task, Object label, Duration timeout) {
    InPlaceCompletion entry = task.entry();
    return await(left -> endpoint.await(entry, left), label, timeout);
  }

  /** Waits until one of the tasks is done. */
  public void awaitAny(List<Task> tasks, Object label) {
    InPlaceCompletion[] entries = new InPlaceCompletion[tasks.size()];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = tasks.get(i).entry();
    }
    await(left -> endpoint.awaitAny(entries, left) >= 0, label, FOREVER);
  }

  /**
   * Waits for a condition that changes only with completions in the queue, or before a {@link
   * #wake}. Any thread may ask it, under the domain's lock, so it must take no lock itself.
   */
  public void awaitCondition(BooleanSupplier condition, Object label) {
    awaitCondition(condition, label, FOREVER);
  }

  /** The same, but returns false once the time has run out. */
  public boolean awaitCondition(BooleanSupplier condition, Object label, Duration timeout) {
    return condition.getAsBoolean()
        || await(left -> domain.progressSet().await(condition, left), label, timeout);
  }

  /** Has the waiting threads look at their conditions, after this one has changed any. */
  public void wake() {
    if (guard.isConcurrent()) {
      domain.progressSet().signal();
    }
  }

  /** Waits until every rank of the job is here, and what it put can be read. */
  public void meet(String call) {
    await(
        _ -> {
          job.barrier(domain.progressSet());
          return true;
        },
        call,
        FOREVER);
  }

  private boolean await(Wait wait, Object label, Duration timeout) {
    tools.labelWaits(label);
    long startNanos = timeout == FOREVER ? 0 : job.nanoTime();
    boolean interrupted = Thread.interrupted();
    guard.enter();
    try {
      for (Duration left = timeout; ; ) {
        try {
          return wait.await(left);
        } catch (InterruptedException e) {
          interrupted = true;
          left =
              timeout == FOREVER
                  ? timeout
                  : Duration.ofNanos(
                      Math.max(0, timeout.toNanos() - (job.nanoTime() - startNanos)));
        }
      }
    } finally {
      guard.leave();
      restore(interrupted);
    }
  }

  private static void restore(boolean interrupted) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
