package io.jfabric.core.future;

import io.jfabric.core.progress.WaitList;
import io.jfabric.internal.Quantities;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A future whose waits are its domain's, as are those of every future derived from it. Once the
 * domain has closed they are the JDK's.
 */
class DomainFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  private final FutureWaits waits;

  /** Made by the first wait, so that a loop of timed waits leaves one callback and not many. */
  private final AtomicReference<@Nullable WaitList> waiters = new AtomicReference<>();

  DomainFuture(FutureWaits waits) {
    this.waits = waits;
  }

  @Override
  public final <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new DomainFuture<>(waits);
  }

  @Override
  public final T get() throws InterruptedException, ExecutionException {
    await(Quantities.FOREVER);
    return super.get();
  }

  @Override
  public final T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return super.get(await(Math.max(0, unit.toNanos(timeout))), TimeUnit.NANOSECONDS);
  }

  @Override
  public final T join() {
    boolean interrupted = false;
    while (true) {
      try {
        await(Quantities.FOREVER);
        break;
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return super.join();
  }

  private long await(long timeoutNanos) throws InterruptedException {
    return isDone() ? timeoutNanos : waits.await(this, waiters(), timeoutNanos);
  }

  private WaitList waiters() {
    WaitList made = WaitList.plain();
    WaitList earlier = waiters.compareAndExchange(null, made);
    if (earlier != null) {
      return earlier;
    }
    var _ = whenComplete((_, _) -> waits.signal(made));
    return made;
  }
}
