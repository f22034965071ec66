package io.jfabric.core.progress;

import static java.util.Objects.requireNonNull;

import io.jfabric.ProgressSet;
import io.jfabric.ProgressSource;
import io.jfabric.core.check.Misuse;
import io.jfabric.internal.Quantities;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The NICs and sources behind one queue, counter or domain. */
public final class CoreProgressSet implements ProgressSet {
  private final String ownerName;
  private final boolean ofDomain;
  private final DomainLock lock;
  private final ProgressEngine engine;
  private final Waits waits;
  private final Pollers pollers = new Pollers();
  private final Sources sources;
  private int domainCovers;
  private boolean closed;
  private @Nullable ConditionWaiter spareWaiter;

  /** The domain's own set polls every NIC, and runs the sources of every set. */
  public CoreProgressSet(
      String ownerName, boolean ofDomain, DomainLock lock, ProgressEngine engine, Waits waits) {
    this.ownerName = ownerName;
    this.ofDomain = ofDomain;
    this.lock = lock;
    this.engine = engine;
    this.waits = waits;
    sources = new Sources(lock);
    domainCovers = ofDomain ? 1 : 0;
  }

  public void addPoller(Poller poller) {
    pollers.add(poller);
  }

  public void removePoller(Poller poller) {
    pollers.remove(poller);
  }

  /** Adds (+1) or removes (-1) a reason to poll every NIC, as a region is reached through any. */
  public void coverDomain(int change) {
    domainCovers += change;
  }

  /** One pass. It lets go of the lock for callbacks, so the owner may have closed after it. */
  public int run() {
    int work = (domainCovers > 0 ? engine.pollAll() : engine.poll(pollers)) + engine.runHandlers();
    if (!engine.hasSources()) {
      return work;
    }
    return work + (ofDomain ? engine.runSources(false) : engine.run(sources));
  }

  /** Counts a waiter that needs this set's sources in (+1) or out (-1). */
  public void countWaiter(int change) {
    sources.countWaiter(change);
    if (change > 0 && !sources.isEmpty()) {
      waits.wakeDriver();
    }
  }

  boolean isClosed() {
    return closed;
  }

  /** Drops the sources and ends the waits of a set whose owner has closed. */
  public void close() {
    closed = true;
    sources.clear();
    engine.update(sources);
    engine.recheckConditions();
  }

  private void checkOpen() {
    if (closed) {
      throw Misuse.closed(ownerName);
    }
  }

  @Override
  public void add(ProgressSource source) {
    requireNonNull(source, "source");
    changeSources(() -> sources.add(source));
  }

  @Override
  public void remove(ProgressSource source) {
    requireNonNull(source, "source");
    changeSources(() -> sources.remove(source));
  }

  private void changeSources(Runnable change) {
    lock.run(
        () -> {
          checkOpen();
          change.run();
          waits.startCountingWaiters();
          engine.update(sources);
        });
  }

  @Override
  public int progress() {
    int work;
    lock.enter();
    try {
      checkOpen();
      work = run();
    } finally {
      lock.leave();
    }
    if (work == 0) {
      waits.idle();
    }
    return work;
  }

  @Override
  public boolean await(BooleanSupplier condition, Duration timeout) throws InterruptedException {
    requireNonNull(condition, "condition");
    long timeoutNanos = Quantities.toNanos(timeout);
    lock.enter();
    ConditionWaiter waiter =
        spareWaiter == null ? new ConditionWaiter(this, condition, "a condition") : spareWaiter;
    spareWaiter = null;
    waiter.condition = condition;
    try {
      checkOpen();
      boolean held = waits.await(engine.conditionWaiters(), waiter, timeoutNanos);
      if (waiter.thrown != null) {
        throw waiter.thrown;
      }
      checkOpen();
      return held;
    } finally {
      waiter.condition = () -> false;
      waiter.thrown = null;
      spareWaiter = waiter;
      lock.leave();
    }
  }

  /** For the core's own waits, under the lock. Returns false if the time ran out. */
  public boolean awaitLocked(BooleanSupplier condition, String subject, long timeoutNanos)
      throws InterruptedException {
    return waits.await(
        engine.conditionWaiters(), new ConditionWaiter(this, condition, subject), timeoutNanos);
  }

  /** As {@link #awaitLocked}, but leaves an interrupt for the application to find. */
  public boolean awaitUninterruptibly(
      BooleanSupplier condition, String subject, long timeoutNanos) {
    long startNanos = waits.startTiming(timeoutNanos);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return awaitLocked(condition, subject, waits.nanosLeft(timeoutNanos, startNanos));
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The body of the automatic progress thread, under the lock. */
  public void driveUntilClosed() {
    waits.driveUntil(new ConditionWaiter(this, () -> false, "automatic progress"));
  }

  @Override
  public void signal() {
    waits.signalFromOutside(engine.conditionWaiters());
  }
}
