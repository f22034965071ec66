package io.jfabric.core;

import io.jfabric.Setting;
import io.jfabric.core.collect.Chain;
import io.jfabric.core.flight.Flight;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.spi.Device;
import io.jfabric.internal.Quantities;
import io.jfabric.log.Loggers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Runs the blocked threads of one domain. One of them, the driver, polls every port, spins briefly
 * and then sleeps in the device. The others park until they are ready or the driver's role passes
 * to them, so ten thousand waiters cost no more than one. The lock is let go whenever a thread
 * pauses.
 */
final class Waits {
  private static final Logger LOG = Loggers.of(Waits.class);

  /** Nothing wakes a sleeper for the application's sources, so it runs them this often. */
  private static final long SOURCE_PERIOD_NANOS = 1_000_000;

  private static final int ENDPOINTS_DESCRIBED = 8;

  private static final ThreadLocal<@Nullable Object> LABELS = new ThreadLocal<>();

  private final CoreDomain domain;
  private final Chain<Waiter> waiters = new Chain<>();
  private final List<Thread> laterClosers = new ArrayList<>(0);

  /** Waiters whose conditions nothing announces: they are asked again after any work. */
  final WaitList polled = new WaitList(this);

  /** Waiters for a slot or for space in a completion queue. */
  final WaitList forRoom = new WaitList(this);

  private @Nullable Object onlyLabel;
  private @Nullable Waiter driver;
  private @Nullable Thread closer;
  private boolean driverAsleep;
  private long lastWorkNanos;

  Waits(CoreDomain domain) {
    this.domain = domain;
  }

  /** Labels the calling thread's waits. Needs no lock. */
  void label(@Nullable Object label) {
    if (domain.isThreadSafe()) {
      LABELS.set(label);
    } else if (onlyLabel != label) {
      onlyLabel = label;
    }
  }

  /**
   * The short path: polls a little, which is all that most waits need. It keeps the lock, and
   * returns whether the waiter became ready.
   */
  boolean pollBriefly(Waiter waiter, long timeoutNanos) {
    if (timeoutNanos == 0 || driver != null || !domain.setsWithSources.isEmpty()) {
      return false;
    }
    for (int left = domain.scheduler.briefPolls();
        left > 0 && !domain.othersWantTheLock();
        left--) {
      if (waiter.isReady()) {
        return true;
      }
      domain.everything.pollPorts();
    }
    return false;
  }

  /**
   * Waits until the waiter is ready, with the lock held on entry and on return.
   *
   * @return false if the time ran out, which is never early
   */
  boolean await(Waiter waiter, long timeoutNanos) throws InterruptedException {
    if (waiter.isReady()) {
      return true;
    }
    waiter.label = domain.isThreadSafe() ? LABELS.get() : onlyLabel;
    Observer observer = domain.observer;
    if (observer != null) {
      observer.blocked(waiter.subject(), waiter.label);
    }
    try {
      return block(
          waiter, timeoutNanos, domain.scheduler.warnsOfStalls() ? domain.config.stallNanos : 0);
    } finally {
      if (observer != null) {
        observer.unblocked();
      }
    }
  }

  /** Waits for a condition, and leaves an interrupt for the caller's caller to find. */
  boolean awaitUninterruptibly(BooleanSupplier condition, String subject, long timeoutNanos) {
    Waiter waiter = new ConditionWaiter(domain.everything, condition, subject);
    long startNanos = domain.scheduler.nanoTime();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return polled.await(
              waiter,
              timeoutNanos == Quantities.FOREVER
                  ? timeoutNanos
                  : timeoutNanos - (domain.scheduler.nanoTime() - startNanos));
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

  /** The body of the automatic progress thread. */
  void driveUntilClosed() {
    Waiter forever =
        new ConditionWaiter(domain.everything, () -> domain.closed, "automatic progress");
    while (!domain.closed) {
      try {
        block(forever, Quantities.FOREVER, 0);
      } catch (InterruptedException e) {
        LOG.debug(
            "The progress thread of {} was interrupted, and carries on until that closes", domain);
      }
    }
  }

  /** Makes a waiter look at its condition. */
  void wake(Waiter waiter) {
    if (waiter == driver) {
      nudge();
    } else if (!waiter.signalled && waiter.thread != null) {
      waiter.signalled = true;
      domain.scheduler.unpark(waiter.thread);
    }
  }

  /** Gets a sleeping driver up, because there is work or a deadline that it did not know of. */
  void nudge() {
    if (driverAsleep) {
      driverAsleep = false;
      domain.device.wake();
    }
  }

  /** Wakes the waiters of a closed domain, and returns when the last has left the device alone. */
  void endAll() {
    waiters.toList().forEach(this::wake);
    closer = Thread.currentThread();
    try {
      parkUntil(waiters::isEmpty);
    } finally {
      closer = null;
      laterClosers.forEach(domain.scheduler::unpark);
      laterClosers.clear();
    }
  }

  /** Returns when {@link #endAll} has, unless that waits for this very thread. */
  void awaitEnd() {
    Thread current = Thread.currentThread();
    if (closer != null && waiters.toList().stream().noneMatch(each -> each.thread == current)) {
      laterClosers.add(current);
      parkUntil(() -> closer == null);
    }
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

  private boolean block(Waiter waiter, long timeoutNanos, long stallNanos)
      throws InterruptedException {
    waiter.thread = Thread.currentThread();
    waiters.addLast(waiter.inDomain);
    waiter.attend(1);
    // A source that the driver runs may wait too, and must then drive in its place.
    Waiter outer = driver != null && driver.thread == waiter.thread ? driver : null;
    if (outer != null) {
      driver = waiter;
    }
    try {
      long startNanos = domain.scheduler.nanoTime();
      long quietSinceNanos = startNanos;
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
        long nowNanos = domain.scheduler.nanoTime();
        long leftNanos =
            timeoutNanos == Quantities.FOREVER
                ? timeoutNanos
                : timeoutNanos - (nowNanos - startNanos);
        if (leftNanos <= 0) {
          if (driver == waiter) {
            domain.scheduler.timedOut();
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
          warnOfStall(waiter, stallNanos);
          stallNanos = 0;
        }
        long limitNanos = stallNanos > 0 ? Math.min(leftNanos, stallNanos - quietNanos) : leftNanos;
        if (driver != waiter) {
          park(limitNanos);
        } else if (!spin(quietNanos) && !worked && sleep(waiter, limitNanos, nowNanos)) {
          quietSinceNanos = lastWorkNanos = domain.scheduler.nanoTime();
        }
      }
    } finally {
      depart(waiter, outer);
    }
  }

  private int drive() {
    return domain.closed
        ? 0
        : domain.everything.pollPorts() + CoreProgressSet.runSources(domain, true);
  }

  private void park(long timeoutNanos) {
    domain.leave();
    try {
      domain.scheduler.park(timeoutNanos);
    } finally {
      domain.enter();
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // The yield is for speed; nothing relies on it.
  private boolean spin(long quietNanos) {
    domain.leave();
    try {
      // The lock is not fair, and a virtual thread keeps its carrier, so a driver must step aside.
      if (domain.othersWantTheLock()) {
        Thread.yield();
      }
      return domain.scheduler.spin(quietNanos);
    } finally {
      domain.enter();
    }
  }

  /** Returns true if the last look found work, so that there was no sleep. */
  private boolean sleep(Waiter waiter, long limitNanos, long nowNanos) {
    if (domain.closed) {
      return false;
    }
    Device device = domain.device;
    device.prepareSleep();
    try {
      // No source runs here: the lock must be held from this look until driverAsleep is set.
      if (domain.everything.pollPorts() > 0) {
        return true;
      }
      polled.signalAll();
      long sleepNanos = Math.min(limitNanos, domain.timers.nanosToNext(nowNanos));
      if (CoreProgressSet.waitersHaveSources(domain)) {
        sleepNanos = Math.min(sleepNanos, SOURCE_PERIOD_NANOS);
      }
      if (sleepNanos > 0 && !waiter.isReady()) {
        sleepUnlocked(device, sleepNanos);
      }
      return false;
    } finally {
      device.finishSleep();
    }
  }

  private void sleepUnlocked(Device device, long sleepNanos) {
    driverAsleep = true;
    domain.leave();
    try {
      device.sleep(sleepNanos);
    } finally {
      domain.enter();
      driverAsleep = false;
    }
  }

  private void depart(Waiter waiter, @Nullable Waiter outer) {
    waiter.inDomain.unlink();
    waiter.attend(-1);
    waiter.thread = null;
    waiter.label = null;
    if (driver == waiter) {
      driver = outer;
    }
    Waiter next = waiters.first();
    if (next != null && driver == null) {
      wake(next);
    } else if (next == null && closer != null) {
      domain.scheduler.unpark(closer);
    }
  }

  private void warnOfStall(Waiter waiter, long stallNanos) {
    // The driver speaks for all; thousands of parked threads would say the same thing.
    if (waiter != driver && waiter != firstParked()) {
      return;
    }
    String pending =
        domain.objectsOf(CoreEndpoint.class).stream()
            .limit(ENDPOINTS_DESCRIBED)
            .map(PendingReport::of)
            .collect(Collectors.joining("\n"));
    Flight.stall(waiter.subject(), stallNanos, pending);
    LOG.warn(
        "No progress for {} while waiting for {}{}; still waiting. {} sets when this is said.\n{}",
        Quantities.formatNanos(stallNanos),
        waiter.subject(),
        waiter.label == null ? "" : " in " + waiter.label,
        Setting.STALL_WARNING,
        pending);
  }

  private @Nullable Waiter firstParked() {
    return waiters.toList().stream().filter(waiter -> waiter != driver).findFirst().orElse(null);
  }
}
