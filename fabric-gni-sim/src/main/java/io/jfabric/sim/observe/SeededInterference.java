package io.jfabric.sim.observe;

import java.util.SplittableRandom;

/** Delays half of all transfers a little and some a lot, and makes one in sixteen retry. */
record SeededInterference(long seed) implements Interference {
  private static final long JITTER_NANOS = 4_000;
  private static final long STRAGGLE_NANOS = 100_000;

  @Override
  public long delayNanos(long index, TransferKind kind, int fromRank, int toRank) {
    SplittableRandom random = randomFor(2 * index);
    int draw = random.nextInt(32);
    if (draw < 16) {
      return 0;
    }
    return random.nextLong(draw < 31 ? JITTER_NANOS : STRAGGLE_NANOS);
  }

  @Override
  public int failedAttempts(long index) {
    SplittableRandom random = randomFor(2 * index + 1);
    return random.nextInt(16) == 0 ? random.nextInt(1, 5) : 0;
  }

  private SplittableRandom randomFor(long question) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + question);
  }
}
