package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Buffers with known contents. */
public final class Bytes {
  /** Past every provider's eager limit. */
  public static final int LARGE = 300_001;

  private Bytes() {}

  public static MemorySegment zeros(int length) {
    return MemorySegment.ofArray(new byte[length]);
  }

  public static MemorySegment random(long seed, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return MemorySegment.ofArray(bytes);
  }

  public static MemorySegment longs(long... values) {
    return MemorySegment.ofArray(values);
  }

  public static void assertSame(MemorySegment actual, MemorySegment expected) {
    assertThat(actual.mismatch(expected)).as("the first byte that differs").isEqualTo(-1);
  }
}
