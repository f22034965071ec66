package io.jfabric.core.progress;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.observe.Inspector;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.spi.Scheduler;
import io.jfabric.internal.Quantities;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the blocked threads of one domain. One of them, the driver, polls every port, spins briefly
 * and then sleeps in the device. The others park until they are ready or the driver's role passes
 * to them, so ten thousand waiters cost no more than one. The lock is let go whenever a thread
 * pauses.
 */
public final class Waits {
  /** Nothing wakes a sleeper for the application's sources, so it runs them this often. */
  private static final long SOURCE_PERIOD_NANOS = 1_000_000;

  private static final ThreadLocal<@Nullable Object> LABELS = new ThreadLocal<>();

  private final DomainLock lock;
  private final ProgressEngine engine;
  private final DeviceSleep sleep;
  private final Scheduler scheduler;
  private final StallWarnings stalls;
  private final @Nullable Observer observer;
  private final Chain<Waiter> waiters = new Chain<>();
  private final List<Thread> laterClosers = new ArrayList<>(0);
  private @Nullable Object onlyLabel;
  private @Nullable Waiter driver;
  private @Nullable Thread closer;
  private long lastWorkNanos;

  /** Whether progress sets know of their waiters, which matters only once one has a source. */
  private boolean countsWaiters;

  public Waits(
      DomainLock lock,
      ProgressEngine engine,
      DeviceSleep sleep,
      Scheduler scheduler,
      StallWarnings stalls,
      @Nullable Observer observer) {
    this.lock = lock;
    this.engine = engine;
    this.sleep = sleep;
    this.scheduler = scheduler;
    this.stalls = stalls;
    this.observer = observer;
  }

  /** Labels the calling thread's waits. Needs no lock. */
  public void label(@Nullable Object label) {
    if (lock.isThreadSafe()) {
      LABELS.set(label);
    } else if (onlyLabel != label) {
      onlyLabel = label;
    }
  }

  /** Tells the scheduler that a call has found nothing. Called without the lock. */
  public void idle() {
    scheduler.idle();
  }

  /** The start of a timeout, for {@link #nanosLeft}. */
  public long startTiming(long timeoutNanos) {
    return timeoutNanos == Quantities.FOREVER ? 0 : scheduler.nanoTime();
  }

  public long nanosLeft(long timeoutNanos, long startNanos) {
    return timeoutNanos == Quantities.FOREVER
        ? timeoutNanos
        : timeoutNanos - (scheduler.nanoTime() - startNanos);
  }

  /** How often a wait calls {@link #pollBriefly} before it blocks. That is all that most need. */
  public int briefPolls(long timeoutNanos) {
    return timeoutNanos == 0 || engine.hasSources() ? 0 : scheduler.briefPolls();
  }

  /** Polls once without reading the clock. Returns false instead if the wait should block. */
  public boolean pollBriefly() {
    if (driver != null || lock.isContended() || engine.isClosed()) {
      return false;
    }
    engine.pollAll();
    if (engine.hasDueHandlers()) {
      engine.runHandlers();
    }
    return true;
  }

  /**
   * Waits until the waiter is ready, with the lock held on entry and on return.
   *
   * @return false if the time ran out, which is never early
   */
  public boolean await(WaitList list, Waiter waiter, long timeoutNanos)
      throws InterruptedException {
    for (int left = briefPolls(timeoutNanos); !waiter.isReady(); left--) {
      if (left == 0 || !pollBriefly()) {
        return block(list, waiter, timeoutNanos);
      }
    }
    return true;
  }

  /** As {@link #await}, for a caller that has polled briefly itself. */
  public boolean block(WaitList list, Waiter waiter, long timeoutNanos)
      throws InterruptedException {
    if (waiter.isReady()) {
      return true;
    }
    waiter.label = lock.isThreadSafe() ? LABELS.get() : onlyLabel;
    if (observer != null) {
      observer.blocked(observer.isChecking() ? waiter.subject() : "", waiter.label);
    }
    list.addLast(waiter.inList);
    try {
      return driveOrPark(waiter, timeoutNanos, stalls.afterNanos());
    } finally {
      list.remove(waiter);
      if (observer != null) {
        observer.unblocked();
      }
    }
  }

  /** Waits unobserved, and whatever interrupts there are. */
  void driveUntil(Waiter waiter) {
    while (!waiter.isReady()) {
      try {
        driveOrPark(waiter, Quantities.FOREVER, 0);
      } catch (InterruptedException _) {
        // Only the domain's close ends automatic progress.
      }
    }
  }

  /** Has the waiters of a list look at their conditions. Any thread may call, without the lock. */
  public void signalFromOutside(WaitList list) {
    if (!lock.isThreadSafe()) {
      sleep.wakeFromOutside();
      return;
    }
    lock.enter();
    try {
      list.signalAll();
    } finally {
      lock.leave();
    }
  }

  public void showTo(Inspector inspector) {
    for (Waiter waiter : waiters.toList()) {
      boolean asleep = waiter == driver ? sleep.isAsleep() : !waiter.signalled;
      inspector.waiting(
          requireNonNull(waiter.thread), waiter.label, waiter.sinceNanos, waiter.timed, asleep);
    }
  }

  boolean hasWaiters() {
    return !waiters.isEmpty();
  }

  /** Counts the present waiters, and all later ones, in the progress sets that they need. */
  void startCountingWaiters() {
    if (!countsWaiters) {
      countsWaiters = true;
      waiters.toList().forEach(waiter -> waiter.onBlocking(1));
    }
  }

  /** Makes a waiter look at its condition. */
  void wake(Waiter waiter) {
    if (waiter == driver) {
      sleep.wake();
    } else if (!waiter.signalled && waiter.thread != null) {
      waiter.signalled = true;
      scheduler.unpark(waiter.thread);
    }
  }

  void wakeDriver() {
    sleep.wake();
  }

  /** Wakes the waiters of a closed domain, and returns when the last has left the device alone. */
  public void endAll() {
    for (Waiter waiter : waiters.toList()) {
      if (isCallers(waiter)) {
        waiter.inDomain.unlink(); // It runs the callback that closes, and polls no more after that.
      } else {
        wake(waiter);
      }
    }
    closer = Thread.currentThread();
    try {
      parkUntil(waiters::isEmpty);
    } finally {
      closer = null;
      laterClosers.forEach(scheduler::unpark);
      laterClosers.clear();
    }
  }

  /** Returns when {@link #endAll} has, unless that waits for this very thread. */
  public void awaitEnd() {
    if (closer != null && waiters.toList().stream().noneMatch(Waits::isCallers)) {
      laterClosers.add(Thread.currentThread());
      parkUntil(() -> closer == null);
    }
  }

  private static boolean isCallers(Waiter waiter) {
    return NestedCallbacks.runsFor(waiter.thread);
  }

  private void parkUntil(BooleanSupplier condition) {
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      interrupted |= Thread.interrupted();
      park(Quantities.FOREVER);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean driveOrPark(Waiter waiter, long timeoutNanos, long stallNanos)
      throws InterruptedException {
    waiter.thread = Thread.currentThread();
    waiters.addLast(waiter.inDomain);
    waiter.blockedIn = this;
    if (countsWaiters) {
      waiter.onBlocking(1);
    }
    // A callback that the driver runs may wait too, and must then drive in its place.
    Waiter outer = driver != null && isCallers(driver) ? driver : null;
    if (outer != null) {
      driver = waiter;
    }
    try {
      long startNanos = scheduler.nanoTime();
      long quietSinceNanos = startNanos;
      waiter.sinceNanos = startNanos;
      waiter.timed = timeoutNanos != Quantities.FOREVER;
      while (true) {
        waiter.signalled = false;
        if (driver == null) {
          driver = waiter;
        }
        boolean worked = driver == waiter && drive() > 0;
        if (waiter.isReady()) {
          return true;
        }
        if (Thread.interrupted()) {
          throw new InterruptedException("interrupted while waiting for " + waiter.subject());
        }
        long nowNanos = scheduler.nanoTime();
        long leftNanos =
            timeoutNanos == Quantities.FOREVER
                ? timeoutNanos
                : timeoutNanos - (nowNanos - startNanos);
        if (leftNanos <= 0) {
          if (driver == waiter) {
            scheduler.timedOut();
          }
          return false;
        }
        if (worked) {
          quietSinceNanos = lastWorkNanos = nowNanos;
        } else if (driver != waiter && lastWorkNanos != 0 && lastWorkNanos - quietSinceNanos > 0) {
          quietSinceNanos = lastWorkNanos;
        }
        long quietNanos = nowNanos - quietSinceNanos;
        if (stallNanos > 0 && quietNanos >= stallNanos) {
          if (warnsOfStall(waiter)) {
            stalls.warn(waiter);
          }
          stallNanos = 0;
        }
        long limitNanos = stallNanos > 0 ? Math.min(leftNanos, stallNanos - quietNanos) : leftNanos;
        if (driver != waiter) {
          park(limitNanos);
        } else if (!spin(quietNanos) && !worked && sleep(waiter, limitNanos, nowNanos)) {
          quietSinceNanos = lastWorkNanos = scheduler.nanoTime();
        }
      }
    } finally {
      depart(waiter, outer);
    }
  }

  private int drive() {
    return engine.isClosed()
        ? 0
        : engine.pollAll() + engine.runHandlers() + engine.runSources(true);
  }

  private void park(long timeoutNanos) {
    lock.leave();
    try {
      scheduler.park(timeoutNanos);
    } finally {
      lock.enter();
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // The yield is for speed; nothing relies on it.
  private boolean spin(long quietNanos) {
    lock.leave();
    try {
      // The lock is not fair, and a virtual thread keeps its carrier, so a driver must step aside.
      if (lock.isContended()) {
        Thread.yield();
      }
      return scheduler.spin(quietNanos);
    } finally {
      lock.enter();
    }
  }

  /** Returns true if the last look found work, so that there was no sleep. */
  private boolean sleep(Waiter waiter, long limitNanos, long nowNanos) {
    if (engine.isClosed()) {
      return false;
    }
    sleep.prepare();
    try {
      // No callback runs here: the lock must be held from this look until the sleep.
      if (engine.pollAll() > 0 || engine.hasDueHandlers()) {
        return true;
      }
      engine.recheckConditions();
      long sleepNanos = Math.min(limitNanos, engine.nanosToNextTimer(nowNanos));
      if (engine.hasAwaitedSources()) {
        sleepNanos = Math.min(sleepNanos, SOURCE_PERIOD_NANOS);
      }
      if (sleepNanos > 0 && !waiter.isReady()) {
        sleep.sleep(sleepNanos);
      }
      return false;
    } finally {
      sleep.finish();
    }
  }

  private void depart(Waiter waiter, @Nullable Waiter outer) {
    waiter.inDomain.unlink();
    if (countsWaiters) {
      waiter.onBlocking(-1);
    }
    waiter.blockedIn = null;
    waiter.thread = null;
    waiter.label = null;
    if (driver == waiter) {
      driver = outer;
    }
    Waiter next = waiters.first();
    if (next != null && driver == null) {
      wake(next);
    } else if (next == null && closer != null) {
      scheduler.unpark(closer);
    }
  }

  /** The driver and the oldest parked thread speak for all: thousands would say the same thing. */
  private boolean warnsOfStall(Waiter waiter) {
    Chain.Node<Waiter> oldest = requireNonNull(waiters.firstNode());
    return waiter == driver
        || waiter.inDomain == (oldest.item() == driver ? oldest.next() : oldest);
  }
}
