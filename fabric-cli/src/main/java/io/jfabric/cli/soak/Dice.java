package io.jfabric.cli.soak;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Dice whose throws do not depend on how often these are thrown later. */
  Dice fork() {
    return new Dice(random.nextLong());
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  long bits() {
    return random.nextLong();
  }

  /** True once in so many throws; never for 0. */
  boolean oneIn(int throwCount) {
    return throwCount != 0 && random.nextInt(throwCount) == 0;
  }

  int oneOf(int... choices) {
    return choices[below(choices.length)];
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }
}
