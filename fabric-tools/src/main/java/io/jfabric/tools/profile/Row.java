package io.jfabric.tools.profile;

import java.io.Serializable;

/** One rank's sums for a call at a line, or for a region. */
final class Row implements Serializable {
  final String name;

  /** Empty for a region. */
  final String site;

  final int index;
  long count;
  long nanos;
  long bytes;

  /** How much of {@link #nanos} is an estimate from samples. */
  long estimatedNanos;

  boolean sampled;

  /** A region's time in calls. */
  long callNanos;

  /** By {@link Reason}: the time before the peer was ready, as far as this rank can tell. */
  final long[] waitNanos = new long[Reason.COUNT];

  final long[] waitCounts = new long[Reason.COUNT];

  Row(String name, String site, int index) {
    this.name = name;
    this.site = site;
    this.index = index;
  }

  void addWait(Span wait, long times) {
    Span.Cause cause = wait.cause();
    long lateNanos = cause == null ? 0 : Math.max(0, cause.readyNanos() - wait.start());
    waitNanos[Reason.TRANSFER.ordinal()] += times * (wait.nanos() - lateNanos);
    if (cause != null) {
      waitNanos[cause.reason().ordinal()] += times * lateNanos;
      waitCounts[cause.reason().ordinal()] += times;
    }
  }

  Row copy() {
    Row copy = new Row(name, site, index);
    copy.count = count;
    copy.nanos = nanos;
    copy.bytes = bytes;
    copy.estimatedNanos = estimatedNanos;
    copy.sampled = sampled;
    copy.callNanos = callNanos;
    System.arraycopy(waitNanos, 0, copy.waitNanos, 0, Reason.COUNT);
    System.arraycopy(waitCounts, 0, copy.waitCounts, 0, Reason.COUNT);
    return copy;
  }

  @Override
  public String toString() {
    return site.isEmpty() ? name : name + " at " + site;
  }
}
