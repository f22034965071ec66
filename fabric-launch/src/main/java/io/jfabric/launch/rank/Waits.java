package io.jfabric.launch.rank;

import io.jfabric.FabricException;
import io.jfabric.ProgressSet;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.log.Loggers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A rank's waits for its launcher, each of which is logged once if it takes long. Their {@code
 * what} continues the sentence "rank 3 has waited 30 s".
 *
 * @param stallWarning zero for no warning
 */
public record Waits(int rank, Duration stallWarning) {
  private static final Duration FOREVER = Duration.ofNanos(Quantities.FOREVER);

  /** Keeps an interrupt for later. */
  public <T> T uninterruptibly(CompletableFuture<T> reply, String what) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return await(reply, null, what);
        } catch (InterruptedException _) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Keeps the set progressing, if there is one. */
  <T> T await(CompletableFuture<T> reply, @Nullable ProgressSet progress, String what)
      throws InterruptedException {
    if (progress != null) {
      var _ = reply.whenComplete((_, _) -> progress.signal());
    }
    if (!arrives(reply, progress, stallWarning.isZero() ? FOREVER : stallWarning)) {
      long quietNanos = Quantities.toNanos(stallWarning);
      LiveRank live = LiveRank.current();
      if (live.inBarrier != Thread.currentThread() || !live.stalled(quietNanos)) {
        Loggers.of(Waits.class)
            .warn("rank {} has waited {} {}", rank, Quantities.formatNanos(quietNanos), what);
      }

      arrives(reply, progress, FOREVER);
    }
    try {
      return reply.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof FabricException cause) {
        // Anew, so that it has the caller's stack.
        throw new FabricException(cause.code(), String.valueOf(cause.getMessage()), cause);
      }
      throw e;
    }
  }

  private static boolean arrives(
      CompletableFuture<?> reply, @Nullable ProgressSet progress, Duration timeout)
      throws InterruptedException {
    if (progress != null) {
      return progress.await(reply::isDone, timeout);
    }
    try {
      reply.get(Quantities.toNanos(timeout), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // The caller reports a failure.
    }
    return reply.isDone();
  }
}
