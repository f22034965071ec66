package io.jfabric.tools.profile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;

/** The figures of a whole run, from the logs of its ranks, which it takes over. */
public final class Profile {
  /** An amount from one rank to another. */
  public record Pair(int from, int to, long amount) {}

  public final int ranks;
  public final boolean simulated;

  /** By rank. Those of ranks that gave none are missing. */
  public final List<AlignedLog> logs = new ArrayList<>();

  public final long nanos;
  public final Messages messages;
  public final CriticalPath criticalPath;

  /** The costliest first, as the next three are. */
  public final List<Total> calls;

  public final List<Total> regions;

  /** How long the first rank waited for the second. */
  public final List<Pair> waitingNanos;

  public final List<Pair> trafficBytes;

  /** Messages and accesses, by the number of bits in their length. */
  public final long[] countsBySizeClass = new long[Long.SIZE + 1];

  /** The function gives, for a rank, what turns its times into those of a common clock. */
  public Profile(
      int ranks, boolean simulated, List<RankLog> given, IntFunction<LongUnaryOperator> clocks) {
    this.ranks = ranks;
    this.simulated = simulated;
    Map<String, Integer> ranksByAddress = new HashMap<>();
    given.forEach(log -> log.endpoints.forEach(address -> ranksByAddress.put(address, log.rank)));
    long origin =
        given.stream()
            .mapToLong(log -> clocks.apply(log.rank).applyAsLong(log.startNanos))
            .min()
            .orElse(0);
    for (RankLog log : given) {
      LongUnaryOperator clock = clocks.apply(log.rank);
      logs.add(new AlignedLog(log, own -> clock.applyAsLong(own) - origin, ranksByAddress));
    }
    logs.sort(Comparator.comparingInt(AlignedLog::rank));
    nanos = logs.stream().mapToLong(AlignedLog::endNanos).max().orElse(0);
    messages = new Messages(logs);
    criticalPath = new CriticalPath(logs, messages);

    Map<List<String>, Total> totals = new LinkedHashMap<>();
    Map<List<Integer>, Long> waited = new HashMap<>();
    Map<List<Integer>, Long> traffic = new HashMap<>();
    for (AlignedLog log : logs) {
      limitEstimates(log);
      separateTransfers(log);
      for (Row row : log.log.rows) {
        if (row.count > 0) {
          totals
              .computeIfAbsent(List.of(row.name, row.site), _ -> new Total(row.name, row.site))
              .add(log.rank(), row);
        }
      }
      for (PeerSums peer : log.log.peers) {
        int other = log.rankOf(peer.index);
        if (other != Span.NONE) {
          waited.merge(List.of(log.rank(), other), peer.waitedNanos, Long::sum);
          traffic.merge(List.of(other, log.rank()), peer.bytesIn, Long::sum);
          traffic.merge(List.of(log.rank(), other), peer.bytesOut, Long::sum);
        }
      }
      for (int bits = 0; bits < countsBySizeClass.length; bits++) {
        countsBySizeClass[bits] += log.log.countsBySizeClass[bits];
      }
    }
    List<Total> sorted =
        totals.values().stream().sorted(Comparator.comparingLong(total -> -total.nanos)).toList();
    calls = sorted.stream().filter(total -> !total.site.isEmpty()).toList();
    regions = sorted.stream().filter(total -> total.site.isEmpty()).toList();
    waitingNanos = largestFirst(waited);
    trafficBytes = largestFirst(traffic);
  }

  /** The time of all ranks together, of which the shares are taken. */
  public double rankNanos() {
    return Math.max(1, logs.stream().mapToDouble(log -> (double) log.nanos()).sum());
  }

  /** What a simulation was charged; on a real run, the time outside calls. */
  public long computingNanos(AlignedLog log) {
    return simulated ? log.log.computedNanos : Math.max(0, log.nanos() - log.callNanos());
  }

  public long waitNanos(Reason reason) {
    return calls.stream().mapToLong(call -> call.waitNanos(reason)).sum();
  }

  public long bytes() {
    return trafficBytes.stream().mapToLong(Pair::amount).sum();
  }

  public long messageCount() {
    return Arrays.stream(countsBySizeClass).sum();
  }

  public boolean dropsMessages() {
    return logs.stream().anyMatch(log -> log.timeline().dropsMessages());
  }

  /** Timing a call lengthens it, so estimates can add up to more time than a thread had. */
  private static void limitEstimates(AlignedLog log) {
    List<Row> rows = log.log.rows;
    long estimated = rows.stream().mapToLong(row -> row.estimatedNanos).sum();
    long callers = Math.max(1, log.log.callingThreads);
    long excess = log.callNanos() - callers * log.nanos();
    if (excess <= 0 || estimated == 0) {
      return;
    }
    double share = Math.min(1, (double) excess / (double) estimated);
    for (Row row : rows) {
      long before = row.nanos;
      row.nanos -= (long) (share * (double) row.estimatedNanos);
      for (int reason = 0; reason < Reason.COUNT && before > 0; reason++) {
        row.waitNanos[reason] =
            (long) ((double) row.waitNanos[reason] * (double) row.nanos / (double) before);
      }
    }
  }

  /**
   * A rank takes the network's time for its peer's lateness. Where the peer's log tells the two
   * apart, the mean difference is moved to transfer, for all such waits at that line.
   */
  private void separateTransfers(AlignedLog log) {
    List<Row> rows = log.log.rows;
    long[] excessNanos = new long[rows.size() * Reason.COUNT];
    long[] counts = new long[excessNanos.length];
    for (Span span : log.timeline().spans()) {
      Span.Cause cause = span.cause();
      Messages.Readiness ready = messages.readinessOf(log, span);
      if (cause != null && ready != null && ready.exact()) {
        int at = span.row() * Reason.COUNT + cause.reason().ordinal();
        excessNanos[at] += Math.max(0, log.time(cause.readyNanos()) - ready.nanos());
        counts[at]++;
      }
    }
    for (int at = 0; at < counts.length; at++) {
      if (counts[at] > 0) {
        Row row = rows.get(at / Reason.COUNT);
        int reason = at % Reason.COUNT;
        double mean = (double) excessNanos[at] / (double) counts[at];
        long moved =
            Math.min(row.waitNanos[reason], Math.round(mean * (double) row.waitCounts[reason]));
        row.waitNanos[reason] -= moved;
        row.waitNanos[Reason.TRANSFER.ordinal()] += moved;
      }
    }
  }

  private static List<Pair> largestFirst(Map<List<Integer>, Long> amounts) {
    return amounts.entrySet().stream()
        .filter(entry -> entry.getValue() > 0)
        .map(
            entry ->
                new Pair(entry.getKey().getFirst(), entry.getKey().getLast(), entry.getValue()))
        .sorted(
            Comparator.comparingLong((Pair pair) -> -pair.amount)
                .thenComparingInt(Pair::from)
                .thenComparingInt(Pair::to))
        .toList();
  }
}
