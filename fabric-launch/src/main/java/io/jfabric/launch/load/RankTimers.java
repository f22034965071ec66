package io.jfabric.launch.load;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.CommonPool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * What a rank's classes call in place of the timers of {@link CompletableFuture}. The JDK runs
 * those on one thread, which inherits its rank from whoever needs it first, and keeps it for good.
 */
public final class RankTimers {
  private static final long IDLE_MILLIS = 100;

  private RankTimers() {}

  public static <T extends @Nullable Object> CompletableFuture<T> orTimeout(
      CompletableFuture<T> future, long time, TimeUnit unit) {
    return unlessDone(
        future, () -> future.completeExceptionally(new TimeoutException()), time, unit);
  }

  public static <T extends @Nullable Object> CompletableFuture<T> completeOnTimeout(
      CompletableFuture<T> future, T value, long time, TimeUnit unit) {
    return unlessDone(future, () -> future.complete(value), time, unit);
  }

  public static Executor delayedExecutor(long time, TimeUnit unit) {
    return delayedExecutor(time, unit, ForkJoinPool.commonPool());
  }

  public static Executor delayedExecutor(long time, TimeUnit unit, Executor executor) {
    long nanos = unit.toNanos(time);
    requireNonNull(executor);
    ScheduledExecutorService timer = RankCalls.loader().timer();
    return task -> {
      var _ = timer.schedule(() -> executor.execute(task), nanos, TimeUnit.NANOSECONDS);
    };
  }

  /** Its thread ends when it is idle, so nobody need shut it down. */
  static ScheduledExecutorService newTimer() {
    var timer =
        new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name(CommonPool.TIMER_NAME).factory());
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(IDLE_MILLIS, TimeUnit.MILLISECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  private static <T extends @Nullable Object> CompletableFuture<T> unlessDone(
      CompletableFuture<T> future, Runnable action, long time, TimeUnit unit) {
    long nanos = unit.toNanos(time);
    if (!future.isDone()) {
      Future<?> pending = RankCalls.loader().timer().schedule(action, nanos, TimeUnit.NANOSECONDS);
      var _ = future.whenComplete((_, _) -> pending.cancel(false));
    }
    return future;
  }
}
