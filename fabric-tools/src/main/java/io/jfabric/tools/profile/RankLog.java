package io.jfabric.tools.profile;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** All that is recorded of one rank. Times are by that rank's clock. Not thread-safe. */
public final class RankLog implements Serializable {
  final int rank;
  final long startNanos;
  final Timeline timeline;
  final List<String> names = new ArrayList<>(List.of("(name left out)"));
  final List<String> threads = new ArrayList<>();
  final List<String> endpoints = new ArrayList<>();
  final List<Row> rows = new ArrayList<>();
  final List<PeerSums> peers = new ArrayList<>();

  /** Arrivals and accesses, by the number of bits in their length. */
  final long[] countsBySizeClass = new long[Long.SIZE + 1];

  int callingThreads;
  long endNanos;
  long computedNanos;
  long pausedNanos;

  RankLog(int rank, long startNanos, Timeline timeline) {
    this.rank = rank;
    this.startNanos = startNanos;
    this.timeline = timeline;
  }

  public RankLog copy() {
    RankLog copy = new RankLog(rank, startNanos, timeline.copy(Integer.MAX_VALUE));
    copy.names.addAll(names.subList(1, names.size()));
    copy.threads.addAll(threads);
    copy.endpoints.addAll(endpoints);
    rows.forEach(row -> copy.rows.add(row.copy()));
    peers.forEach(peer -> copy.peers.add(peer.copy()));
    System.arraycopy(countsBySizeClass, 0, copy.countsBySizeClass, 0, countsBySizeClass.length);
    copy.callingThreads = callingThreads;
    copy.endNanos = endNanos;
    copy.computedNanos = computedNanos;
    copy.pausedNanos = pausedNanos;
    return copy;
  }

  /** Adds a wait to a row and to its peer, so many times over. */
  void addWait(Row row, Span wait, long times) {
    row.addWait(wait, times);
    Span.Cause cause = wait.cause();
    if (cause != null && cause.peer() >= 0) {
      peers.get(cause.peer()).waitedNanos += times * wait.nanos();
    }
  }
}
