package io.jfabric.tools.profile;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one thread of a rank is in the middle of. Only that thread writes to it. */
final class Strand {
  static final long NEVER = Long.MIN_VALUE;
  private static final int SLOTS = 32;

  final Thread thread = Thread.currentThread();
  final int number;

  /** Guarded by the recorder. */
  final List<CallCounter> counters = new ArrayList<>();

  /** The counters that were used last, by the hashes of their names. */
  private final @Nullable CallCounter[] cache = new CallCounter[SLOTS];

  int depth;
  String call = "";

  /** The present call, if it is timed or has had a long wait. */
  @Nullable Sample sample;

  boolean sampleStandsForOthers;

  /** The depth of the call that is the job's barrier, or 0. */
  int barrierDepth;

  int waitDepth;
  long waitSinceNanos = NEVER;
  @Nullable Object waitLabel;
  long completionsBeforeWait;

  /** Whether the wait began outside any call, and so counts as one. */
  boolean waitIsCall;

  /** The polls or the sleep of a simulated thread, which later ones may lengthen. */
  @Nullable Span pause;

  boolean pauseIsCall;
  long callNanos;

  Strand(int number) {
    this.number = number;
  }

  @Nullable CallCounter cached(String name) {
    CallCounter counter = cache[name.hashCode() & (SLOTS - 1)];
    return counter != null && counter.name.equals(name) ? counter : null;
  }

  CallCounter counter(String name) {
    CallCounter found = null;
    for (int i = 0; i < counters.size() && found == null; i++) {
      found = counters.get(i).name.equals(name) ? counters.get(i) : null;
    }
    if (found == null) {
      found = new CallCounter(name);
      counters.add(found);
    }
    cache[name.hashCode() & (SLOTS - 1)] = found;
    return found;
  }
}
