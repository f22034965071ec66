package io.jfabric.tools.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The chain of work that decided how long the run took. It is followed back from the rank that
 * ended last, and changes to the peer at each wait for one that was late.
 */
public final class CriticalPath {
  private static final String SHORT_CALLS = "calls too short to be kept";

  /** A stretch of the path on one rank, on the run's clock. */
  public record Segment(int rank, long start, long end) {}

  private record Jump(long waitEnd, int rank, long nanos) {}

  /** In the order of time. */
  public final List<Segment> segments;

  /** The path's time by what its rank was doing. */
  public final Map<String, Long> nanosByActivity = new HashMap<>();

  public final Map<Integer, Long> nanosByRank = new HashMap<>();

  CriticalPath(List<AlignedLog> logs, Messages messages) {
    Map<Integer, AlignedLog> byRank = new HashMap<>();
    logs.forEach(log -> byRank.put(log.rank(), log));
    segments = follow(byRank, messages);
    Map<Integer, List<Segment>> segmentsByRank = new HashMap<>();
    for (Segment segment : segments) {
      nanosByRank.merge(segment.rank, segment.end - segment.start, Long::sum);
      segmentsByRank.computeIfAbsent(segment.rank, _ -> new ArrayList<>()).add(segment);
    }
    logs.forEach(log -> attribute(log, segmentsByRank.getOrDefault(log.rank(), List.of())));
  }

  private static List<Segment> follow(Map<Integer, AlignedLog> logs, Messages messages) {
    Map<Integer, List<Jump>> jumpsByRank = new HashMap<>();
    List<Segment> path = new ArrayList<>();
    AlignedLog log =
        logs.values().stream().max(Comparator.comparingLong(AlignedLog::endNanos)).orElse(null);
    long nanos = log == null ? 0 : log.endNanos();
    while (log != null) {
      AlignedLog current = log;
      List<Jump> jumps = jumpsByRank.computeIfAbsent(log.rank(), _ -> jumpsOf(current, messages));
      while (!jumps.isEmpty() && jumps.getLast().waitEnd > nanos) {
        jumps.removeLast();
      }
      Jump jump = jumps.isEmpty() ? null : jumps.removeLast();
      long start = jump == null ? log.startNanos() : jump.nanos;
      if (start < nanos) {
        path.add(new Segment(log.rank(), start, nanos));
      }
      nanos = start;
      log = jump == null ? null : logs.get(jump.rank);
    }
    return path.reversed();
  }

  private static List<Jump> jumpsOf(AlignedLog log, Messages messages) {
    List<Jump> jumps = new ArrayList<>();
    for (Span span : log.timeline().spans()) {
      Messages.Readiness ready = messages.readinessOf(log, span);
      if (ready != null && ready.rank() != log.rank() && ready.nanos() > log.time(span.start())) {
        jumps.add(new Jump(log.time(span.end()), ready.rank(), ready.nanos()));
      }
    }
    jumps.sort(Comparator.comparingLong(Jump::waitEnd));
    return jumps;
  }

  private void attribute(AlignedLog log, List<Segment> own) {
    if (own.isEmpty()) {
      return;
    }
    List<Span> calls =
        log.timeline().spans().stream()
            .filter(span -> span.activity() == Span.Activity.CALL)
            .sorted(Comparator.comparingLong(Span::start))
            .toList();
    int next = 0;
    for (Segment segment : own) {
      for (long at = segment.start; at < segment.end; ) {
        while (next < calls.size() && log.time(calls.get(next).end()) <= at) {
          next++;
        }
        if (next == calls.size()) {
          addGap(log, at, segment.end, "the program, after its last call");
          break;
        }
        Span call = calls.get(next);
        Row row = log.log.rows.get(call.row());
        long callStart = Math.clamp(log.time(call.start()), at, segment.end);
        long callEnd = Math.min(log.time(call.end()), segment.end);
        addGap(log, at, callStart, "the program, before " + row);
        add(row.toString(), callEnd - callStart);
        at = callEnd;
      }
    }
  }

  private void addGap(AlignedLog log, long start, long end, String activity) {
    long toOwnClock = log.log.startNanos - log.startNanos();
    long inCalls = log.timeline().density().callNanos(start + toOwnClock, end + toOwnClock);
    add(SHORT_CALLS, inCalls);
    // Among many calls that were not kept, the next that was says nothing about the gap.
    add(
        inCalls > (end - start) / 20 ? "the program, between " + SHORT_CALLS : activity,
        end - start - inCalls);
  }

  private void add(String activity, long nanos) {
    if (nanos > 0) {
      nanosByActivity.merge(activity, nanos, Long::sum);
    }
  }
}
