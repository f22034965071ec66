package io.jfabric.testkit.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/**
 * The data patterns: byte {@code i} of pattern {@code S} is {@code (S * 37 + i + i / 199) % 199}.
 */
final class Patterns {
  private static final int ROW = 199;
  private static final int PERIOD = ROW * ROW;

  /** One period of pattern 0. Every other pattern is this, begun some whole rows later. */
  private static final byte[] FIRST = new byte[PERIOD];

  static {
    for (int i = 0; i < PERIOD; i++) {
      FIRST[i] = (byte) ((i + i / ROW) % ROW);
    }
  }

  private Patterns() {}

  static byte[] of(long seed, int length) {
    byte[] bytes = new byte[length];
    fill(MemorySegment.ofArray(bytes), seed, 0);
    return bytes;
  }

  /** Fills a segment with a pattern from its byte {@code from}. */
  static void fill(MemorySegment target, long seed, long from) {
    long rows = Long.remainderUnsigned(seed, ROW) * 37;
    int start = (int) ((rows * ROW + Long.remainderUnsigned(from, PERIOD)) % PERIOD);
    for (long done = 0; done < target.byteSize(); start = 0) {
      int length = (int) Math.min(PERIOD - start, target.byteSize() - done);
      MemorySegment.copy(FIRST, start, target, JAVA_BYTE, done, length);
      done += length;
    }
  }
}
