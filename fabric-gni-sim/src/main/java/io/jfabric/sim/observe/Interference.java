package io.jfabric.sim.observe;

/**
 * Disturbs transfers in ways that a correct program survives. Asked once for each transfer, in an
 * order that the seed fixes, so that a tool can record the answers and replay fewer of them.
 */
public interface Interference {
  Interference NONE = new Interference() {};

  /**
   * The time to add before a transfer starts.
   *
   * @param index counts the simulation's transfers from 0
   */
  default long delayNanos(long index, TransferKind kind, int fromRank, int toRank) {
    return 0;
  }

  /**
   * How many of a transfer's attempts meet a transaction error. Not asked for atomics, which are
   * never replayed, nor within a node; capped below the limit on attempts, toward which they do not
   * count.
   */
  default int failedAttempts(long index) {
    return 0;
  }

  /** What {@code recoverableFaults} turns on. The answers depend on the seed and index alone. */
  static Interference seeded(long seed) {
    return new SeededInterference(seed);
  }
}
