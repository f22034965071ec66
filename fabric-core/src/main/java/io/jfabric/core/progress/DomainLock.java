package io.jfabric.core.progress;

import io.jfabric.Hints;
import io.jfabric.Progress;
import io.jfabric.Threading;
import java.lang.foreign.Arena;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serialises the calls on one domain. Under {@link Threading#DOMAIN} the application does that, and
 * entering costs at most a plain store and a load, which are all that a standby thread needs.
 */
public final class DomainLock {
  private final @Nullable ReentrantLock lock;
  private final DueWork triggered;

  /** Whether a standby thread may borrow the domain, though there is no lock. */
  private final boolean lendable;

  /** Held by the standby thread while it works in the application's place. */
  private final Object standbyMonitor = new Object();

  private boolean inCall;
  private volatile boolean lentToStandby;

  /** The triggered operations start at the end of the call that made them due. */
  public DomainLock(Hints hints, DueWork triggered) {
    lock = hints.threading() == Threading.SAFE ? new ReentrantLock() : null;
    lendable = lock == null && hints.progress() == Progress.STANDBY;
    this.triggered = triggered;
  }

  /** Starts a call. Never nested, since the core calls no application code inside one. */
  @SuppressWarnings("LockNotBeforeTry") // Every caller pairs it with leave() in a finally block.
  public void enter() {
    if (lock != null) {
      lock.lock();
    } else if (lendable) {
      inCall = true;
      if (lentToStandby) {
        reclaim();
      }
    }
  }

  /** Ends a call, after starting the operations that it has triggered. */
  public void leave() {
    if (triggered.isEmpty()) {
      unlock();
    } else {
      startTriggeredAndUnlock();
    }
  }

  private void startTriggeredAndUnlock() {
    try {
      triggered.run();
    } finally {
      unlock();
    }
  }

  private void unlock() {
    if (lock != null) {
      lock.unlock();
    } else if (lendable) {
      VarHandle.releaseFence(); // Pairs with the acquire in borrow().
      inCall = false;
    }
  }

  /** Runs a call that is off the data path. */
  public <T> T call(Supplier<T> action) {
    enter();
    try {
      return action.get();
    } finally {
      leave();
    }
  }

  public void run(Runnable action) {
    enter();
    try {
      action.run();
    } finally {
      leave();
    }
  }

  public boolean isThreadSafe() {
    return lock != null;
  }

  public boolean admitsOtherThreads() {
    return lock != null || lendable;
  }

  /** Runs an action on a thread that is not the application's, unless a call is under way. */
  public boolean tryFromOutside(Runnable action) {
    return admitsOtherThreads()
        && tryBetweenCalls(
            () -> {
              action.run();
              return true;
            });
  }

  boolean isContended() {
    return lock != null && lock.hasQueuedThreads();
  }

  /** For the standby thread: asks the action unless a call is under way, and else returns false. */
  boolean tryBetweenCalls(BooleanSupplier action) {
    if (lock == null) {
      synchronized (standbyMonitor) {
        return (lentToStandby || borrow()) && action.getAsBoolean();
      }
    }
    if (!lock.tryLock()) {
      return false;
    }
    try {
      return action.getAsBoolean();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Dekker's protocol, with both fences on this side. Closing a shared arena stops every thread at
   * a safepoint, so afterwards a caller either shows {@link #inCall} or will see the loan.
   */
  @SuppressWarnings("MustBeClosedChecker") // It is closed at once.
  private boolean borrow() {
    lentToStandby = true;
    Arena.ofShared().close();
    boolean borrowed = !inCall;
    VarHandle.acquireFence();
    lentToStandby = borrowed;
    return borrowed;
  }

  private void reclaim() {
    synchronized (standbyMonitor) {
      lentToStandby = false;
    }
  }
}
