package io.jfabric.tools.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins the two ends of each message, and so finds when the peer of a wait became ready. */
public final class Messages {
  /** From its post to its match, on the run's clock. */
  public record Message(int from, int to, String name, long bytes, long start, long end) {}

  /** When a rank did what another was waiting for. */
  record Readiness(int rank, long nanos, boolean exact) {}

  private record Key(int from, int to, long id) {}

  private record Entered(int rank, long nanos, int ranks) {}

  private final Map<Key, Long> postNanos = new HashMap<>();
  private final Map<Key, Long> matchNanos = new HashMap<>();

  /** The last rank to enter each of the job's barriers, by the barrier's number. */
  private final Map<Long, Entered> lastToEnter = new HashMap<>();

  private final List<Message> joined = new ArrayList<>();
  private final int ranks;

  Messages(List<AlignedLog> logs) {
    ranks = logs.size();
    for (AlignedLog log : logs) {
      for (MessageEnd end : log.timeline().messages()) {
        if (end.side() == MessageEnd.Side.RECEIVE) {
          matchNanos.put(
              new Key(log.rankOf(end.peer()), log.rank(), end.id()), log.time(end.start()));
        }
      }
      for (Span span : log.timeline().spans()) {
        Span.Cause cause = span.cause();
        if (cause != null && cause.peer() == Span.EVERYBODY) {
          lastToEnter.merge(
              cause.messageId(),
              new Entered(log.rank(), log.time(span.start()), 1),
              (one, other) ->
                  new Entered(
                      other.nanos > one.nanos ? other.rank : one.rank,
                      Math.max(one.nanos, other.nanos),
                      one.ranks + 1));
        }
      }
    }
    logs.forEach(log -> log.timeline().messages().forEach(end -> join(log, end)));
    joined.sort(Comparator.comparingLong(Message::start));
  }

  /** Those whose two ends were kept, in the order of their posts. */
  public List<Message> all() {
    return joined;
  }

  /** Null if the wait was for no other rank. The time lies within the wait. */
  @Nullable Readiness readinessOf(AlignedLog log, Span wait) {
    Span.Cause cause = wait.cause();
    if (cause == null || cause.reason() == Reason.TRANSFER) {
      return null;
    }
    int rank = log.peerOf(wait);
    Long known;
    if (cause.peer() == Span.EVERYBODY) {
      Entered last = lastToEnter.get(cause.messageId());
      if (last == null || last.ranks < ranks) {
        return null;
      }
      rank = last.rank;
      known = last.nanos;
    } else if (rank == Span.NONE) {
      return null;
    } else if (cause.ofSend()) {
      known = matchNanos.get(new Key(log.rank(), rank, cause.messageId()));
    } else {
      known = postNanos.get(new Key(rank, log.rank(), cause.messageId()));
    }
    long start = log.time(wait.start());
    long latest = Math.max(start, log.time(cause.readyNanos()));
    return new Readiness(
        rank, known == null ? latest : Math.clamp(known, start, latest), known != null);
  }

  private void join(AlignedLog log, MessageEnd end) {
    int peer = log.rankOf(end.peer());
    if (peer == Span.NONE || end.side() == MessageEnd.Side.RECEIVE) {
      return;
    }
    long start = log.time(end.start());
    Long arrival = log.time(end.end());
    if (end.side() == MessageEnd.Side.SEND) {
      Key key = new Key(log.rank(), peer, end.id());
      postNanos.put(key, start);
      arrival = matchNanos.get(key);
    }
    if (arrival != null) {
      boolean inward = end.side() == MessageEnd.Side.READ;
      joined.add(
          new Message(
              inward ? peer : log.rank(),
              inward ? log.rank() : peer,
              end.row() == Span.NONE ? "a message" : log.log.rows.get(end.row()).toString(),
              end.bytes(),
              start,
              Math.max(start, arrival)));
    }
  }
}
