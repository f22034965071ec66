package io.jfabric.tools.profile;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Counts one thread's calls of one name, and decides which of them are timed. */
final class CallCounter {
  private static final long SAMPLE_PERIOD_NANOS = 1_000_000;

  final String name;
  long calls;

  /** The next call is timed once this is 1 or less. The recorder's tick may lower it, racily. */
  int untilSample;

  /** The calls that the rows hold already. */
  long recorded;

  @Nullable Sample latest;

  /** The mean number of calls for each that is timed. */
  private long interval = 1;

  CallCounter(String name) {
    this.name = name;
  }

  boolean timesEveryCall() {
    return interval == 1;
  }

  /** Aims at one sample a period, at random distances so that no loop's rhythm is followed. */
  void plan(long callsSince, long nanosSince) {
    long fitting = callsSince * SAMPLE_PERIOD_NANOS / Math.max(1, nanosSince);
    interval = Math.clamp(fitting, 1, Math.min(2 * interval, 1 << 20));
    untilSample = (int) ThreadLocalRandom.current().nextLong(1, 2 * interval);
  }
}
