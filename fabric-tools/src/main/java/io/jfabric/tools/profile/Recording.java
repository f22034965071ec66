package io.jfabric.tools.profile;

import io.jfabric.Profiler;
import io.jfabric.core.observe.Observer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records every rank of a simulation, and what only the simulator knows of them. Thread-safe. */
public final class Recording {
  private static final int MAX_FAULTS = 1_000;

  /** A fault, and when it struck. */
  public record Mark(String text, long nanos) {}

  private record Blocked(String waitingFor, long nanos) {}

  private final int ranks;
  private final boolean traced;
  private final long[] endNanosByRank;
  private final Map<Thread, Blocked> blocked = new HashMap<>();
  private final List<Mark> faults = new ArrayList<>();
  private volatile List<RankRecorder> recorders = List.of();
  private @Nullable List<RankLog> logs;
  private @Nullable Profile profile;

  /** A trace holds more than a page, and so takes more memory. */
  public Recording(int ranks, boolean traced) {
    this.ranks = ranks;
    this.traced = traced;
    endNanosByRank = new long[ranks];
  }

  /** Before the run. The clock is the calling thread's. */
  public void begin(LongSupplier clock, Predicate<StackTraceElement> isUsers) {
    Callers callers = new Callers(isUsers);
    recorders =
        IntStream.range(0, ranks)
            .mapToObj(rank -> new RankRecorder(rank, ranks, true, traced, clock, callers))
            .toList();
  }

  /** Null for a rank of a spawned job, which is not recorded. */
  public @Nullable Observer newObserver(int rank) {
    return rank < ranks ? recorders.get(rank).newObserver() : null;
  }

  public @Nullable Profiler profiler(int rank) {
    return rank < ranks ? recorders.get(rank) : null;
  }

  public synchronized void threadBlocked(String waitingFor, long nanos) {
    if (!waitingFor.endsWith("computation")) {
      blocked.put(Thread.currentThread(), new Blocked(waitingFor, nanos));
    }
  }

  public synchronized void threadResumed(int rank, long nanos) {
    Blocked pause = blocked.remove(Thread.currentThread());
    if (pause != null && logs == null && rank >= 0 && rank < ranks) {
      recorders.get(rank).paused(pause.waitingFor, pause.nanos, nanos);
    }
  }

  public synchronized void threadEnded(int rank, long nanos) {
    if (rank < ranks) {
      endNanosByRank[rank] = Math.max(endNanosByRank[rank], nanos);
    }
  }

  public synchronized void computed(int rank, long startNanos, long endNanos) {
    if (logs == null && endNanos > startNanos && rank < ranks) {
      recorders.get(rank).computed(startNanos, endNanos);
    }
  }

  public synchronized void faulted(String text, long nanos) {
    if (faults.size() < MAX_FAULTS) {
      faults.add(new Mark(text, nanos));
    }
  }

  /** Takes the logs before the threads that are left unwind. */
  public synchronized void ended(long nanos) {
    logs =
        IntStream.range(0, ranks)
            .mapToObj(
                rank -> {
                  RankRecorder recorder = recorders.get(rank);
                  long end = endNanosByRank[rank];
                  return recorder.snapshot(end == 0 || recorder.isInCall() ? nanos : end);
                })
            .toList();
  }

  public synchronized List<Mark> faults() {
    return List.copyOf(faults);
  }

  /** After the run. */
  public synchronized Profile profile() {
    if (profile == null) {
      profile =
          new Profile(
              ranks, true, logs == null ? List.of() : logs, _ -> LongUnaryOperator.identity());
    }
    return profile;
  }
}
