package io.jfabric.sim.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/** Virtual time is counted in picoseconds, since a packet takes only a few nanoseconds. */
public final class Picos {
  /** A time that never comes. The clock ends here, after 106 days. */
  public static final long NEVER = Long.MAX_VALUE;

  public static final long NANOSECOND = 1_000;
  public static final long MICROSECOND = 1_000 * NANOSECOND;
  public static final long MILLISECOND = 1_000 * MICROSECOND;
  public static final long HOUR = 3_600_000 * MILLISECOND;

  /** The longest that anything may be asked to take. */
  private static final Duration LONGEST = Duration.ofDays(100);

  private Picos() {}

  /** Converts, with {@link #NEVER} for what is too long to count. */
  public static long ofNanos(long nanos) {
    return nanos >= NEVER / NANOSECOND ? NEVER : Math.max(0, nanos) * NANOSECOND;
  }

  /** Converts a time that has to pass, refusing one that cannot. */
  public static long of(Duration time) {
    if (requireNonNull(time, "time").isNegative() || time.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "a simulated time is from zero to " + LONGEST.toDays() + " days, not " + time);
    }
    return ofNanos(time.toNanos());
  }

  public static long toNanos(long picos) {
    return picos / NANOSECOND;
  }

  /** Adds two times that are not negative, stopping at {@link #NEVER}. */
  public static long plus(long a, long b) {
    long sum = a + b;
    return sum < 0 ? NEVER : sum;
  }

  /** The time that a byte takes at a rate. */
  public static double perByte(double gigabytesPerSecond) {
    return NANOSECOND / gigabytesPerSecond;
  }
}
