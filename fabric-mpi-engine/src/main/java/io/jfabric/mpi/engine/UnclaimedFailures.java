package io.jfabric.mpi.engine;

import io.jfabric.log.Loggers;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The failures that no call waits for: those of injects, buffered sends and freed requests. Each
 * goes to a handler at once, and is kept in case that returns. Thread-safe.
 */
public final class UnclaimedFailures {
  private static final Logger LOG = Loggers.of(UnclaimedFailures.class);

  /** The first for each lost rank, and the first of the rest. */
  private final Map<Integer, Failure> kept = new LinkedHashMap<>(0);

  private final Set<Integer> reportedLosses = new HashSet<>(0);
  private Consumer<Failure> handler = _ -> {};
  private volatile boolean finalizing;

  UnclaimedFailures() {}

  public void setHandler(Consumer<Failure> handler) {
    this.handler = handler;
  }

  void add(Failure failure) {
    if (finalizing) {
      LOG.warn("{}", failure.message());
      return;
    }
    handler.accept(failure);
    synchronized (this) {
      kept.putIfAbsent(failure.lostProcess(), failure);
    }
  }

  /** Notes that a call has reported a failure, so that the program knows of any loss behind it. */
  public synchronized void reported(Failure failure) {
    if (failure.lostProcess() != ProcessTable.NONE) {
      reportedLosses.add(failure.lostProcess());
    }
  }

  /**
   * Gives the first failure that the program does not know of. Later ones are only logged, since
   * peers now close their endpoints, and a rank that still needs a message hears of its loss
   * itself.
   */
  synchronized @Nullable Failure close() {
    finalizing = true;
    kept.keySet().removeAll(reportedLosses);
    return kept.values().stream().findFirst().orElse(null);
  }

  boolean isClosed() {
    return finalizing;
  }
}
