package io.jfabric.tools.profile;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * A rank's log among the others': on the run's clock, which starts at 0, and with peers as ranks.
 */
public final class AlignedLog {
  final RankLog log;
  private final LongUnaryOperator clock;
  private final int[] ranksByPeer;

  AlignedLog(RankLog log, LongUnaryOperator clock, Map<String, Integer> ranksByAddress) {
    this.log = log;
    this.clock = clock;
    ranksByPeer =
        log.peers.stream()
            .mapToInt(peer -> ranksByAddress.getOrDefault(peer.address, Span.NONE))
            .toArray();
  }

  public int rank() {
    return log.rank;
  }

  /** A time of this rank's own clock on the run's. */
  public long time(long ownNanos) {
    return clock.applyAsLong(ownNanos);
  }

  public long startNanos() {
    return time(log.startNanos);
  }

  public long endNanos() {
    return time(log.endNanos);
  }

  public long nanos() {
    return log.endNanos - log.startNanos;
  }

  public Timeline timeline() {
    return log.timeline;
  }

  public List<String> threads() {
    return log.threads;
  }

  public String nameOf(Span span) {
    return log.names.get(span.name());
  }

  /** Empty unless the span belongs to a call. */
  public String siteOf(Span span) {
    return span.row() == Span.NONE ? "" : log.rows.get(span.row()).site;
  }

  /** The rank whose operation ended a wait, or {@link Span#NONE}. */
  public int peerOf(Span span) {
    Span.Cause cause = span.cause();
    return cause == null ? Span.NONE : rankOf(cause.peer());
  }

  public long callNanos() {
    return log.rows.stream().filter(row -> !row.site.isEmpty()).mapToLong(row -> row.nanos).sum();
  }

  public long waitingNanos() {
    return log.rows.stream().flatMapToLong(row -> Arrays.stream(row.waitNanos)).sum();
  }

  public long pausedNanos() {
    return log.pausedNanos;
  }

  int rankOf(int peer) {
    return peer < 0 ? Span.NONE : ranksByPeer[peer];
  }
}
