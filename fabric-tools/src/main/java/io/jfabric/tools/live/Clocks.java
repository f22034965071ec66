package io.jfabric.tools.live;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * The clocks of other hosts against this one's. Each drifts evenly between its first and last
 * reading.
 */
final class Clocks {
  /** Over a shorter time, the error of a reading would outweigh the drift. */
  private static final long MIN_DRIFT_NANOS = 5_000_000_000L;

  private record Reading(long theirNanos, long offsetNanos) {}

  private final Map<Integer, Reading> first = new HashMap<>();
  private final Map<Integer, Reading> last = new HashMap<>();

  /** The offset is what to add to the rank's clock just now. */
  void add(int rank, long offsetNanos) {
    add(rank, System.nanoTime() - offsetNanos, offsetNanos);
  }

  synchronized void add(int rank, long theirNanos, long offsetNanos) {
    Reading reading = new Reading(theirNanos, offsetNanos);
    first.putIfAbsent(rank, reading);
    last.put(rank, reading);
  }

  synchronized LongUnaryOperator of(int rank) {
    Reading to = last.getOrDefault(rank, new Reading(0, 0));
    Reading from = first.getOrDefault(rank, to);
    long spanNanos = to.theirNanos - from.theirNanos;
    double drift =
        spanNanos < MIN_DRIFT_NANOS
            ? 0
            : (double) (to.offsetNanos - from.offsetNanos) / (double) spanNanos;
    return nanos -> nanos + to.offsetNanos + Math.round(drift * (double) (nanos - to.theirNanos));
  }
}
