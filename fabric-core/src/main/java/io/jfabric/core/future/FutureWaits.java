package io.jfabric.core.future;

import io.jfabric.core.progress.DomainLock;
import io.jfabric.core.progress.ProgressEngine;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.progress.Waiter;
import io.jfabric.core.progress.Waits;
import java.util.concurrent.CompletableFuture;

/** Waits for a future as for anything else in a domain, whichever thread completes it. */
public final class FutureWaits {
  private final DomainLock lock;
  private final ProgressEngine engine;
  private final Waits waits;

  public FutureWaits(DomainLock lock, ProgressEngine engine, Waits waits) {
    this.lock = lock;
    this.engine = engine;
    this.waits = waits;
  }

  /** Wakes the waiters of a future that is done. Called without the lock. */
  void signal(WaitList waiters) {
    waits.signalFromOutside(waiters);
  }

  /** Returns the time that is left, once the future is done, the domain closed or the time over. */
  long await(CompletableFuture<?> future, WaitList waiters, long timeoutNanos)
      throws InterruptedException {
    lock.enter();
    try {
      long startNanos = waits.startTiming(timeoutNanos);
      return waits.await(waiters, new FutureWaiter(future), timeoutNanos)
          ? waits.nanosLeft(timeoutNanos, startNanos)
          : 0;
    } finally {
      lock.leave();
    }
  }

  private final class FutureWaiter extends Waiter {
    private final CompletableFuture<?> future;

    FutureWaiter(CompletableFuture<?> future) {
      this.future = future;
    }

    @Override
    protected boolean isReady() {
      return future.isDone() || engine.isClosed();
    }

    @Override
    protected String subject() {
      return "a future";
    }

    @Override
    protected void onBlocking(int change) {}
  }
}
