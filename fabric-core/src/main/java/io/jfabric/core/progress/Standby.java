package io.jfabric.core.progress;

import io.jfabric.Progress;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Scheduler;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * {@link Progress#STANDBY}: a thread that polls in the application's place while that is away. It
 * runs no code of the application's.
 */
public final class Standby {
  private final DomainLock lock;
  private final ProgressEngine engine;
  private final Waits waits;
  private final Scheduler scheduler;
  private volatile boolean stopped;
  private volatile @Nullable Thread thread;

  public Standby(DomainLock lock, ProgressEngine engine, Waits waits, Scheduler scheduler) {
    this.lock = lock;
    this.engine = engine;
    this.waits = waits;
    this.scheduler = scheduler;
  }

  /** Starts to watch, by the device's interrupts if it has them and else by the clock. */
  public void start(Device device, long intervalNanos) {
    if (intervalNanos > 0 && !device.onInterrupt(() -> startThread(this::pollUntilIdle))) {
      startThread(() -> watch(intervalNanos));
    }
  }

  public void stop() {
    stopped = true;
    Thread watcher = thread;
    if (watcher != null) {
      scheduler.unpark(watcher);
    }
  }

  private void startThread(Runnable task) {
    scheduler.startDaemon("jfabric-standby", task);
  }

  private void watch(long intervalNanos) {
    thread = Thread.currentThread();
    while (!stopped) {
      // These reads race with the application. A stale value only makes this look needless or late.
      int passes = engine.passes();
      scheduler.park(intervalNanos);
      if (!Thread.interrupted() && !stopped && engine.passes() == passes && !waits.hasWaiters()) {
        pollUntilIdle();
      }
    }
  }

  /**
   * Stops as soon as the application is back, which keeps the lock from it for one pass at most.
   */
  private void pollUntilIdle() {
    int passes = engine.passes();
    BooleanSupplier poll = () -> !engine.isClosed() && !waits.hasWaiters() && engine.pollAll() > 0;
    while (lock.tryBetweenCalls(poll) && engine.passes() == ++passes) {
      Thread.onSpinWait();
    }
  }
}
