package io.jfabric.tools.profile;

import java.util.ArrayList;
import java.util.List;

/** One call that was timed. It also stands for the untimed calls of its name that follow it. */
final class Sample {
  /** A wait this long is always recorded, and so stands for no other. */
  static final long LONG_NANOS = 100_000;

  static final int MAX_HELD = 4096;

  /** Whether its messages and short waits go to the timeline too. */
  final boolean detailed;

  final List<Span> waits = new ArrayList<>(0);

  /** The sends that were over before the call was, and wait for its row. */
  final List<MessageEnd> messages = new ArrayList<>(0);

  long startNanos;
  long endNanos;
  long bytes;

  /** Whether the call named no data, and so takes that of the calls within it. */
  final boolean sumsInnerBytes;

  /** Known once the call is over. */
  int row = Span.NONE;

  Sample(boolean detailed, long bytes) {
    this.detailed = detailed;
    this.bytes = bytes;
    sumsInnerBytes = bytes == 0;
  }

  /** Adds untimed calls that were made up to a time, and returns how long they took together. */
  long standFor(long calls, long untilNanos, RankLog log) {
    if (calls <= 0 || row == Span.NONE) {
      return 0;
    }
    long ownNanos = endNanos - startNanos;
    for (Span wait : waits) {
      ownNanos -= wait.nanos() >= LONG_NANOS ? wait.nanos() : 0;
    }
    // A pause that struck the sample must not be multiplied.
    long eachNanos = Math.min(ownNanos, Math.min(LONG_NANOS, (untilNanos - endNanos) / calls));
    Row sums = log.rows.get(row);
    long waitedNanos = 0;
    for (Span wait : waits) {
      if (waitedNanos + wait.nanos() <= eachNanos) {
        waitedNanos += wait.nanos();
        log.addWait(sums, wait, calls);
      }
    }
    long nanos = calls * Math.max(0, eachNanos);
    sums.sampled = true;
    sums.count += calls;
    sums.bytes += calls * bytes;
    sums.nanos += nanos;
    sums.estimatedNanos += nanos;
    Density density = log.timeline.density();
    density.add(Span.Activity.CALL, endNanos, untilNanos, (double) nanos);
    density.add(Span.Activity.WAITING, endNanos, untilNanos, (double) calls * (double) waitedNanos);
    return nanos;
  }
}
