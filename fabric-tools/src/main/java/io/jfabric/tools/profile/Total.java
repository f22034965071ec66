package io.jfabric.tools.profile;

/** A call at a line, or a region, summed over the ranks that have it. */
public final class Total {
  public final String name;

  /** Empty for a region. */
  public final String site;

  public int ranks;
  public long count;
  public long nanos;
  public long bytes;

  /** A region's time in calls. */
  public long callNanos;

  /** Whether the figures come partly from samples. */
  public boolean estimated;

  public long leastNanos = Long.MAX_VALUE;
  public int leastRank;
  public long mostNanos = -1;
  public int mostRank;
  private final long[] waitNanos = new long[Reason.COUNT];

  Total(String name, String site) {
    this.name = name;
    this.site = site;
  }

  public long meanNanos() {
    return nanos / ranks;
  }

  public long waitNanos(Reason reason) {
    return waitNanos[reason.ordinal()];
  }

  void add(int rank, Row row) {
    ranks++;
    count += row.count;
    nanos += row.nanos;
    bytes += row.bytes;
    callNanos += Math.min(row.callNanos, row.nanos);
    estimated |= row.sampled;
    if (row.nanos < leastNanos) {
      leastNanos = row.nanos;
      leastRank = rank;
    }
    if (row.nanos > mostNanos) {
      mostNanos = row.nanos;
      mostRank = rank;
    }
    for (int reason = 0; reason < Reason.COUNT; reason++) {
      waitNanos[reason] += row.waitNanos[reason];
    }
  }
}
