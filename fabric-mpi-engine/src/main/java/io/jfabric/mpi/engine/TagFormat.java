package io.jfabric.mpi.engine;

import io.jfabric.Completion;

/**
 * Encodes and decodes a message's envelope. A source in the tag is as wide as the job needs, which
 * leaves the most to the context.
 *
 * <pre>
 *                  63                 33 32     31 30      0
 * SOURCE_IN_TAG   |  context |  source  | traffic |   tag   |
 * SOURCE_IN_DATA  |       context       | traffic |   tag   |   remote data: source
 * </pre>
 */
public final class TagFormat {
  private static final int TRAFFIC_SHIFT = 31;
  private static final int SOURCE_SHIFT = 33;
  private static final int MAX_SOURCE_BITS = 19;
  private static final long TAG_MASK = Integer.MAX_VALUE;

  private final boolean sourceInData;
  private final long sourceMask;
  private final int contextShift;

  TagFormat(TagLayout layout, int ranks) {
    sourceInData = layout == TagLayout.SOURCE_IN_DATA;
    int sourceBits = sourceInData ? 0 : Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
    if (sourceBits > MAX_SOURCE_BITS) {
      throw new IllegalArgumentException(
          "a tag has room for "
              + (1 << MAX_SOURCE_BITS)
              + " ranks, not "
              + ranks
              + "; use a provider with directed receives");
    }
    sourceMask = ((1L << sourceBits) - 1) << SOURCE_SHIFT;
    contextShift = SOURCE_SHIFT + sourceBits;
  }

  /** The number of context ids. */
  public long contextLimit() {
    return 1L << (Long.SIZE - contextShift);
  }

  public boolean isSourceInData() {
    return sourceInData;
  }

  /** The tag bits of a message or a receive. */
  long bits(int context, Traffic traffic, int source, int tag) {
    return (long) context << contextShift
        | ((long) source << SOURCE_SHIFT & sourceMask)
        | (long) traffic.ordinal() << TRAFFIC_SHIFT
        | (tag & TAG_MASK);
  }

  long ignoredBits(int source, int tag) {
    return (tag == TagLayout.ANY ? TAG_MASK : 0) | (source == TagLayout.ANY ? sourceMask : 0);
  }

  int sourceOf(Completion entry) {
    return (int) (sourceInData ? entry.data() : (entry.tag() & sourceMask) >>> SOURCE_SHIFT);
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
