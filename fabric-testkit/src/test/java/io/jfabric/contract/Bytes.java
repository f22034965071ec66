package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Buffers with known contents. */
final class Bytes {
  /** Past every provider's eager limit. */
  static final int LARGE = 300_001;

  private Bytes() {}

  static MemorySegment zeros(int length) {
    return MemorySegment.ofArray(new byte[length]);
  }

  static MemorySegment random(long seed, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return MemorySegment.ofArray(bytes);
  }

  static MemorySegment longs(long... values) {
    return MemorySegment.ofArray(values);
  }

  static void assertSame(MemorySegment actual, MemorySegment expected) {
    assertThat(actual.mismatch(expected)).as("the first byte that differs").isEqualTo(-1);
  }
}
