package io.jfabric.transports.ring;

import java.util.Arrays;

/**
 * Whether a ring's reader is to clear each long frame that it has read, which takes the lines out
 * of the writer's cache. Between an EPYC's dies, a write to lines that both caches hold is three to
 * ten times slower than one to lines that only the other holds. Between cores that share a cache,
 * clearing only costs. Threads move and virtual machines hide where they are, so the writer times a
 * few of its copies each way, now and then. Only the writer's thread calls.
 */
final class ClearingPolicy {
  /** The copy of a shorter frame is over too soon to be timed. */
  static final int MIN_FRAME_BYTES = 1 << 10;

  static final int SAMPLES = 7;

  /** Trying the other way costs little from plain laps, but up to tenfold from cleared ones. */
  static final int PLAIN_LAPS = 32;

  static final int CLEARED_LAPS = 256;

  /** The reader does more work, so the writer must gain much. */
  private static final double MIN_GAIN = 1.75;

  private final long lapBytes;
  private final double[] nanosPerByte = new double[SAMPLES];
  private long bytesLeft;
  private int samples;
  private double chosenNanosPerByte;
  private boolean clears;
  private boolean isTrying;

  ClearingPolicy(long lapBytes) {
    this.lapBytes = lapBytes;
    bytesLeft = 2 * lapBytes; // The first lap meets new pages.
  }

  boolean clears() {
    return clears;
  }

  /** Counts a long frame. Returns whether its copy is to be timed, for {@link #noteCopy}. */
  boolean timesFrame(int bytes) {
    bytesLeft -= bytes;
    return bytesLeft < 0;
  }

  void noteCopy(int bytes, long nanos) {
    nanosPerByte[samples++] = (double) nanos / bytes;
    if (samples < SAMPLES) {
      return;
    }
    samples = 0;
    Arrays.sort(nanosPerByte);
    double median = nanosPerByte[SAMPLES / 2];
    if (isTrying) {
      double plain = clears ? chosenNanosPerByte : median;
      double cleared = clears ? median : chosenNanosPerByte;
      clears = plain > MIN_GAIN * cleared;
      bytesLeft = lapBytes * (clears ? CLEARED_LAPS : PLAIN_LAPS);
    } else {
      chosenNanosPerByte = median;
      clears = !clears;
      bytesLeft = lapBytes; // The change shows once the writer is back at these lines.
    }
    isTrying = !isTrying;
  }
}
