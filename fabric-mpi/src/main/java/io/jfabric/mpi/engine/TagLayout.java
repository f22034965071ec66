package io.jfabric.mpi.engine;

import io.jfabric.Completion;

/**
 * Where a message's envelope travels.
 *
 * <pre>
 *                  63      52 51      33 32     31 30      0
 * SOURCE_IN_TAG   |  context |  source  | traffic |   tag   |
 * SOURCE_IN_DATA  |       context       | traffic |   tag   |   remote data: source
 * </pre>
 */
public enum TagLayout {
  /** Needs only tagged messages. */
  SOURCE_IN_TAG(52, 1 << 12, 1 << 19),
  /** Needs directed receives, and has room for more communicators and ranks. */
  SOURCE_IN_DATA(33, 1 << 16, Integer.MAX_VALUE);

  /** The source or tag of a receive that takes any. */
  public static final int ANY = -1;

  private static final int TRAFFIC_SHIFT = 31;
  private static final int SOURCE_SHIFT = 33;
  private static final long TAG_MASK = Integer.MAX_VALUE;
  private static final long SOURCE_MASK = ((1L << 19) - 1) << SOURCE_SHIFT;

  private final int contextShift;
  private final int maxContexts;
  private final int maxRanks;

  TagLayout(int contextShift, int maxContexts, int maxRanks) {
    this.contextShift = contextShift;
    this.maxContexts = maxContexts;
    this.maxRanks = maxRanks;
  }

  public int maxContexts() {
    return maxContexts;
  }

  int maxRanks() {
    return maxRanks;
  }

  /** The tag bits of a message or a receive. */
  public long bits(int context, Traffic traffic, int source, int tag) {
    long bits =
        (long) context << contextShift
            | (long) traffic.ordinal() << TRAFFIC_SHIFT
            | (tag & TAG_MASK);
    return this == SOURCE_IN_DATA ? bits : bits | ((long) source << SOURCE_SHIFT & SOURCE_MASK);
  }

  long ignoredBits(int source, int tag) {
    return (tag == ANY ? TAG_MASK : 0) | (source == ANY && this == SOURCE_IN_TAG ? SOURCE_MASK : 0);
  }

  int sourceOf(Completion entry) {
    return (int)
        (this == SOURCE_IN_DATA ? entry.data() : (entry.tag() & SOURCE_MASK) >>> SOURCE_SHIFT);
  }

  int tagOf(Completion entry) {
    return (int) (entry.tag() & TAG_MASK);
  }

  int contextOf(Completion entry) {
    return (int) (entry.tag() >>> contextShift);
  }

  boolean isUserTraffic(Completion entry) {
    return (entry.tag() >>> TRAFFIC_SHIFT & 3) == Traffic.USER.ordinal();
  }
}
