package io.jfabric.testkit.explore;

import java.util.Arrays;
import java.util.List;

/**
 * The decisions that a step depends on. A run's decisions are split into chains, in each of which
 * every one depends on the one before, so one count for each chain says it all. Immutable.
 */
final class VectorClock {
  static final VectorClock ZERO = new VectorClock(new int[0]);

  /** Stands for no chain. */
  static final int NONE = -1;

  /** Bounds each step's memory. A decision beyond so many independent ones is in no chain. */
  private static final int MAX_CHAINS = 256;

  private final int[] counts;

  private VectorClock(int[] counts) {
    this.counts = counts;
  }

  int count(int chain) {
    return chain < counts.length ? counts[chain] : 0;
  }

  /** A chain that a decision at this time can extend or begin, given their lengths; or NONE. */
  int chainToExtend(List<Integer> lengths) {
    for (int chain = 0; chain < counts.length; chain++) {
      if (counts[chain] == lengths.get(chain)) {
        return chain;
      }
    }
    return lengths.size() < MAX_CHAINS ? lengths.size() : NONE;
  }

  VectorClock tick(int chain) {
    int[] later = Arrays.copyOf(counts, Math.max(counts.length, chain + 1));
    later[chain]++;
    return new VectorClock(later);
  }

  VectorClock join(VectorClock other) {
    if (covers(other)) {
      return this;
    } else if (other.covers(this)) {
      return other;
    }
    int[] joined = new int[Math.max(counts.length, other.counts.length)];
    Arrays.setAll(joined, chain -> Math.max(count(chain), other.count(chain)));
    return new VectorClock(joined);
  }

  private boolean covers(VectorClock other) {
    for (int chain = 0; chain < other.counts.length; chain++) {
      if (count(chain) < other.counts[chain]) {
        return false;
      }
    }
    return true;
  }
}
