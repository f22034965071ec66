package io.jfabric.core.progress;

import io.jfabric.core.spi.Scheduler;

/** The thread that drives a domain until it closes, once something asks for one. */
public final class AutomaticProgress {
  private final DomainLock lock;
  private final CoreProgressSet everything;
  private final Scheduler scheduler;
  private boolean started;

  public AutomaticProgress(DomainLock lock, CoreProgressSet everything, Scheduler scheduler) {
    this.lock = lock;
    this.everything = everything;
    this.scheduler = scheduler;
  }

  /** Starts the thread unless there is one. Called without the lock. */
  public void start() {
    if (lock.call(this::claimStart)) {
      scheduler.startDaemon("jfabric-progress", () -> lock.run(everything::driveUntilClosed));
    }
  }

  private boolean claimStart() {
    boolean first = !started;
    started = true;
    return first;
  }
}
