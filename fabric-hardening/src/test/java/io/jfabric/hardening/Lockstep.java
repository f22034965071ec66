package io.jfabric.hardening;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps the two actors of one round together, for tests whose rounds share a device. */
final class Lockstep {
  /** Longer than falling asleep takes, so that the work comes at every point of it. */
  private static final int MOST_DELAY_NANOS = 4_000;

  private final AtomicInteger arrivals = new AtomicInteger();

  void start() {
    meet(2);
    long endNanos = System.nanoTime() + ThreadLocalRandom.current().nextInt(MOST_DELAY_NANOS);
    while (System.nanoTime() - endNanos < 0) {
      Thread.onSpinWait();
    }
  }

  void finish() {
    meet(4);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The other thread may need this processor.
  private void meet(int total) {
    arrivals.incrementAndGet();
    for (int spins = 0; arrivals.get() < total; spins++) {
      if (spins > 10_000) {
        Thread.yield();
      }
    }
  }
}
