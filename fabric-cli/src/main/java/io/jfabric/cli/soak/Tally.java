package io.jfabric.cli.soak;

import java.util.Arrays;
import java.util.Locale;

/** Counts what was done, to show that a run which passed had something in it. */
final class Tally {
  /** The lines of the report. Those up to {@link #ATOMICS} add up to the operations. */
  enum Item {
    SENDS,
    RECEIVES,
    WRITES,
    READS,
    ATOMICS,
    TAGGED,
    WILDCARDS,
    INJECTS,
    VECTORS,
    MULTI_RECEIVES,
    PEEKS,
    FENCES,
    ORDERED_CHAINS,
    TRIGGERS,
    ABOVE_EAGER_LIMIT,
    TRUNCATED,
    CANCELLED,
    DENIED,
    PUSHED_BACK,
    FAULTS,
    FAILED_BY_FAULTS,
    BYTES;

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private final long[] counts = new long[Item.values().length];

  void add(Item item, long amount) {
    counts[item.ordinal()] += amount;
  }

  void count(Item item, boolean happened) {
    add(item, happened ? 1 : 0);
  }

  void addAll(Tally other) {
    Arrays.setAll(counts, index -> counts[index] + other.counts[index]);
  }

  long get(Item item) {
    return counts[item.ordinal()];
  }

  long operations() {
    return Arrays.stream(counts, 0, Item.ATOMICS.ordinal() + 1).sum();
  }
}
