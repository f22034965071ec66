package io.jfabric.tools.watch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Numbers as people read them, in any locale. */
public final class Words {
  private static final int MAX_RANGES = 8;
  private static final List<String> BYTE_UNITS = List.of("KiB", "MiB", "GiB", "TiB");

  private Words() {}

  public static String time(long nanos) {
    if (nanos < 1_000_000) {
      return String.format(Locale.ROOT, "%.3f us", nanos / 1e3);
    }
    return nanos < 1_000_000_000
        ? String.format(Locale.ROOT, "%.3f ms", nanos / 1e6)
        : String.format(Locale.ROOT, "%.3f s", nanos / 1e9);
  }

  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int unit = Math.min((63 - Long.numberOfLeadingZeros(bytes)) / 10, BYTE_UNITS.size());
    String number = String.format(Locale.ROOT, "%.1f", bytes / Math.pow(1024, unit));
    return number.replace(".0", "") + " " + BYTE_UNITS.get(unit - 1);
  }

  /** As "1 rank" or "4,096 ranks". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** As "rank 3" or "ranks 0-2, 7". */
  public static String ranks(Collection<Integer> some) {
    int[] ranks = some.stream().mapToInt(Integer::intValue).sorted().distinct().toArray();
    List<String> ranges = new ArrayList<>();
    int first = 0;
    for (int next = 1; next <= ranks.length; next++) {
      if (next == ranks.length || ranks[next] != ranks[next - 1] + 1) {
        ranges.add(ranks[first] + (next - first == 1 ? "" : "-" + ranks[next - 1]));
        first = next;
      }
    }
    String listed = ranges.stream().limit(MAX_RANGES).collect(Collectors.joining(", "));
    return (ranks.length == 1 ? "rank " : "ranks ")
        + (ranges.size() > MAX_RANGES ? listed + ", ... (" + ranks.length + " in all)" : listed);
  }
}
