package io.jfabric.mpi.engine;

import io.jfabric.CompletionHandler;
import io.jfabric.CompletionQueue;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Reads the completion queue and hands each entry to its post. Of several waiting threads one reads
 * at a time, and the others sleep until their own work is done or the place is free. Like their
 * native kin, the waits outlast an interrupt and leave it set.
 */
public final class ProgressLoop {
  private static final Duration FOREVER = Duration.ofSeconds(Long.MAX_VALUE);
  private static final int IDLE_POLLS_PER_YIELD = 64;
  private static final int POLLS_PER_PARK = 1024;

  /** Pauses of 1 µs, 2 µs and so on, up to 1 ms. */
  private static final List<Duration> PAUSES =
      IntStream.rangeClosed(0, 10).mapToObj(order -> Duration.ofNanos(1000L << order)).toList();

  private static final int TRIES_PER_PAUSE = 8;

  private final Engine engine;
  private final CompletionQueue queue;
  private final boolean concurrent;

  private final CompletionHandler dispatcher;
  private final AtomicBoolean reading = new AtomicBoolean();
  private int idlePolls;
  private int virtualPolls;
  private int idleRetries;

  ProgressLoop(Engine engine, CompletionQueue queue) {
    this.engine = engine;
    this.queue = queue;
    concurrent = engine.guard().isConcurrent();
    dispatcher = engine::dispatch;
  }

  /** Does what can be done without waiting. */
  @SuppressWarnings("ThreadPriorityCheck") // The yield is a courtesy; nothing depends on it.
  public void poll() {
    int handled;
    engine.guard().enter();
    try {
      handled = queue.poll(dispatcher);
    } finally {
      engine.guard().leave();
    }
    if (engine.hasBacklog()) {
      engine.retryBacklog();
      wake();
    }
    if (handled > 0) {
      idlePolls = 0;
      wake();
    } else if (++idlePolls % IDLE_POLLS_PER_YIELD == 0) {
      // The rank or the virtual thread that the caller spins for may need this very core.
      Thread.yield();
    }
    if (concurrent && Thread.currentThread().isVirtual() && ++virtualPolls % POLLS_PER_PARK == 0) {
      // Threads that only yield can pass a carrier among themselves, and keep all others off it.
      LockSupport.parkNanos(1);
    }
  }

  /** Polls on behalf of a call that a checking tool may find spinning. */
  public void poll(Object label) {
    if (engine.isObserved()) {
      engine.domain().labelWaits(label);
    }
    poll();
  }

  /** Runs until a condition holds that only completions change. */
  public void await(BooleanSupplier condition, Object label) {
    engine.domain().labelWaits(label);
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      interrupted |= turn(condition, FOREVER);
    }
    restore(interrupted);
  }

  /** As {@link #await(BooleanSupplier, Object)}, but returns false once the time has run out. */
  public boolean await(BooleanSupplier condition, Object label, Duration timeout) {
    engine.domain().labelWaits(label);
    long deadlineNanos = engine.job().nanoTime() + timeout.toNanos();
    boolean interrupted = false;
    for (long leftNanos = timeout.toNanos();
        leftNanos > 0 && !condition.getAsBoolean();
        leftNanos = deadlineNanos - engine.job().nanoTime()) {
      interrupted |= turn(condition, Duration.ofNanos(leftNanos));
    }
    restore(interrupted);
    return condition.getAsBoolean();
  }

  /** Runs for a moment between tries that no completion will prompt; longer as they mount. */
  public void pause(int tries, Object label) {
    engine.domain().labelWaits(label);
    restore(turn(() -> false, pauseAfter(tries)));
  }

  /** Has the waiting threads look again, after this one has changed what they wait for. */
  public void wake() {
    if (concurrent && reading.get()) {
      queue.signal();
    }
  }

  /** Returns whether the thread was interrupted. */
  private boolean turn(BooleanSupplier condition, Duration limit) {
    engine.guard().enter();
    try {
      if (concurrent) {
        shareTurn(condition, limit);
      } else {
        read(limit);
      }
      return false;
    } catch (InterruptedException e) {
      return true;
    } finally {
      engine.guard().leave();
    }
  }

  // Followers sleep only while somebody reads, and the reader wakes them all as it leaves.
  private void shareTurn(BooleanSupplier condition, Duration limit) throws InterruptedException {
    if (!reading.compareAndSet(false, true)) {
      queue.progressSet().await(() -> !reading.get() || condition.getAsBoolean(), limit);
      return;
    }
    try {
      if (!condition.getAsBoolean()) {
        read(limit);
      }
    } finally {
      reading.set(false);
      queue.progressSet().signal();
    }
  }

  private void read(Duration limit) throws InterruptedException {
    // Room can appear without a completion, so a backlog is retried by the clock as well.
    if (queue.await(dispatcher, engine.hasBacklog() ? pauseAfter(idleRetries++) : limit) > 0) {
      idleRetries = 0;
    }
    if (engine.hasBacklog()) {
      engine.retryBacklog();
    }
  }

  private static Duration pauseAfter(int tries) {
    return PAUSES.get(Math.clamp(tries / TRIES_PER_PAUSE, 0, PAUSES.size() - 1));
  }

  private static void restore(boolean interrupted) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
