package io.jfabric.core.progress;

import io.jfabric.Setting;
import io.jfabric.core.flight.Flight;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.log.Loggers;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Says what a thread has been waiting for when nothing has happened for a long time. */
public final class StallWarnings {
  private static final Logger LOG = Loggers.of(StallWarnings.class);

  private final long afterNanos;
  private final @Nullable LiveRank rank;
  private Supplier<String> pending = String::new;

  /** Zero is for never. The tools of a rank that is given report for its whole job instead. */
  public StallWarnings(long afterNanos, @Nullable LiveRank rank) {
    this.rank = rank;
    this.afterNanos = afterNanos;
  }

  /** Takes what lists the domain's pending operations. */
  public void describeWith(Supplier<String> pending) {
    this.pending = pending;
  }

  long afterNanos() {
    return afterNanos;
  }

  void warn(Waiter waiter) {
    String operations = pending.get();
    Flight.stall(waiter.subject(), afterNanos, operations);
    if (rank != null && rank.stalled(afterNanos)) {
      return;
    }
    LOG.warn(
        "No progress for {} while waiting for {}{}; still waiting. {} sets when this is said.\n{}",
        Quantities.formatNanos(afterNanos),
        waiter.subject(),
        waiter.label == null ? "" : " in " + waiter.label,
        Setting.STALL_WARNING,
        operations);
  }
}
