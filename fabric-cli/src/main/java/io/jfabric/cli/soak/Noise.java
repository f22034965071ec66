package io.jfabric.cli.soak;

import java.util.Arrays;
import java.util.SplittableRandom;

/** The payloads: each is a stretch of one random table, from a start of its own. */
final class Noise {
  static final int MAX_PAYLOAD_BYTES = (2 << 20) + 64;
  static final int STARTS = 1 << 16;
  static final byte[] BYTES = new byte[MAX_PAYLOAD_BYTES + STARTS];

  static {
    new SplittableRandom(0).nextBytes(BYTES);
  }

  private Noise() {}

  /** Throws unless the bytes are those of the payload that starts there. */
  static void expect(Object operation, byte[] actual, int start) {
    int at = Arrays.mismatch(actual, 0, actual.length, BYTES, start, start + actual.length);
    if (at >= 0) {
      throw new Violation(operation + ": byte " + at + " of " + actual.length + " is wrong");
    }
  }
}
