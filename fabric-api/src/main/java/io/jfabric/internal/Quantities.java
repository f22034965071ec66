package io.jfabric.internal;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and times as people write them. */
public final class Quantities {
  /** The nanoseconds of a wait that never ends. */
  public static final long FOREVER = Long.MAX_VALUE;

  private static final Duration LONGEST = Duration.ofNanos(FOREVER);
  private static final Pattern SIZE = Pattern.compile("(\\d{1,99})\\h*(?:([kmgt])(?:i?b)?|b)?");

  /** The micro sign and the Greek mu look alike, and keyboards differ in which they give. */
  private static final String TIME_UNIT = "(ns|us|\\u00b5s|\\u03bcs|ms|s|m|min|h)";

  private static final Pattern TIME =
      Pattern.compile("(\\d{1,99}(?:\\.\\d{1,99})?)\\h*" + TIME_UNIT);
  private static final Pattern SPACED_TIME =
      Pattern.compile(
          "(\\d)\\h+" + TIME_UNIT + "(?=\\h|$)", Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  private static final Pattern SPACES = Pattern.compile("[\\h\\v]+");

  private Quantities() {}

  /** Reads {@code 4096}, {@code 4k}, {@code 4KiB} or {@code 1M}; every unit is a power of 1024. */
  public static long parseBytes(String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw new IllegalArgumentException(
          "\"" + Text.shown(text) + "\" is no size: write 4096, 4k, 4KiB or 1M");
    }
    int shift = size.group(2) == null ? 0 : 10 * (1 + "kmgt".indexOf(size.group(2)));
    BigInteger bytes = new BigInteger(size.group(1)).shiftLeft(shift);
    if (bytes.bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException(
          "the size "
              + Text.shown(text.strip())
              + " is past the limit of "
              + Long.MAX_VALUE
              + " bytes");
    }
    return bytes.longValue();
  }

  /** Reads a number with its unit, such as {@code 250ms} or {@code 1.5s}; zero needs none. */
  public static Duration parseDuration(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (lower.equals("0")) {
      return Duration.ZERO;
    }
    Matcher time = TIME.matcher(lower);
    if (!time.matches()) {
      throw new IllegalArgumentException(
          "\""
              + Text.shown(text)
              + "\" is no time: write a number and its unit, as in 250ms, 5s or 2m");
    }
    long unitNanos =
        switch (time.group(2)) {
          case "ns" -> 1;
          case "us", "µs", "μs" -> 1_000;
          case "ms" -> 1_000_000;
          case "s" -> 1_000_000_000;
          case "h" -> 3_600_000_000_000L;
          default -> 60_000_000_000L;
        };
    BigDecimal nanos = new BigDecimal(time.group(1)).multiply(BigDecimal.valueOf(unitNanos));
    return Duration.ofNanos(
        nanos.min(BigDecimal.valueOf(FOREVER)).setScale(0, RoundingMode.HALF_UP).longValueExact());
  }

  /** Splits a line at white space. A time stays one word, even if a space precedes its unit. */
  public static List<String> words(String line) {
    String spaced = SPACES.matcher(line).replaceAll(" ").strip();
    return List.of(SPACED_TIME.matcher(spaced).replaceAll("$1$2").split(" ", -1));
  }

  /** A time-out in nanoseconds, {@link #FOREVER} if it is too long to count. Negative is zero. */
  public static long toNanos(Duration timeout) {
    if (requireNonNull(timeout, "timeout").isNegative()) {
      return 0;
    }
    return timeout.compareTo(LONGEST) >= 0 ? FOREVER : timeout.toNanos();
  }

  /** Writes a time in the largest unit that keeps it whole, as {@link #parseDuration} reads it. */
  public static String formatNanos(long nanos) {
    if (nanos % 1_000_000_000 == 0) {
      return nanos / 1_000_000_000 + " s";
    }
    if (nanos % 1_000_000 == 0) {
      return nanos / 1_000_000 + " ms";
    }
    return nanos % 1_000 == 0 ? nanos / 1_000 + " us" : nanos + " ns";
  }
}
