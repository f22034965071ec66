package io.jfabric.tools.profile;

import java.io.Serializable;

/** The time that a timeline has no spans for, in bins that widen as the run goes on. */
public final class Density implements Serializable {
  /** Those of computing, calls and waits, by the ordinals of their activities. */
  public static final int CHANNELS = 3;

  public final long originNanos;
  private final int bins;
  private long binNanos = 1;
  private float[][] nanos = {};

  Density(long originNanos, int bins) {
    this.originNanos = originNanos;
    this.bins = bins + bins % 2;
  }

  public boolean isEmpty() {
    return nanos.length == 0;
  }

  public int bins() {
    return bins;
  }

  public long binNanos() {
    return binNanos;
  }

  public double share(int channel, int bin) {
    return Math.min(1, nanos[channel][bin] / (double) binNanos);
  }

  /** Spreads an amount evenly over a stretch of time. */
  void add(Span.Activity activity, long start, long end, double amountNanos) {
    int channel = (activity == Span.Activity.POLLING ? Span.Activity.WAITING : activity).ordinal();
    long from = Math.max(0, start - originNanos);
    long to = end - originNanos;
    if (channel >= CHANNELS || to <= from || amountNanos <= 0) {
      return;
    }
    if (isEmpty()) {
      nanos = new float[CHANNELS][bins];
    }
    while (to / bins >= binNanos) {
      widen();
    }
    double rate = amountNanos / (double) (to - from);
    for (int bin = (int) (from / binNanos); bin * binNanos < to; bin++) {
      nanos[channel][bin] += (float) (rate * (double) overlap(bin, from, to));
    }
  }

  /** How much time in calls lies within a stretch. */
  long callNanos(long start, long end) {
    long from = Math.max(0, start - originNanos);
    long to = end - originNanos;
    double sum = 0;
    for (long bin = from / binNanos; !isEmpty() && bin < bins && bin * binNanos < to; bin++) {
      sum += share(Span.Activity.CALL.ordinal(), (int) bin) * (double) overlap((int) bin, from, to);
    }
    return (long) sum;
  }

  Density copy() {
    Density copy = new Density(originNanos, bins);
    copy.binNanos = binNanos;
    copy.nanos = new float[nanos.length][];
    for (int channel = 0; channel < nanos.length; channel++) {
      copy.nanos[channel] = nanos[channel].clone();
    }
    return copy;
  }

  private long overlap(int bin, long from, long to) {
    return Math.min(to, (bin + 1) * binNanos) - Math.max(from, bin * binNanos);
  }

  private void widen() {
    for (float[] channel : nanos) {
      for (int bin = 0; bin < bins; bin++) {
        channel[bin] = 2 * bin < bins ? channel[2 * bin] + channel[2 * bin + 1] : 0;
      }
    }
    binNanos *= 2;
  }
}
