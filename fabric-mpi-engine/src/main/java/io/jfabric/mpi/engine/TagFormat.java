package io.jfabric.mpi.engine;

import io.jfabric.Completion;
import io.jfabric.mpi.data.Element;
import java.util.List;

/**
 * Encodes and decodes a message's envelope. A source in the tag is as wide as the job needs, which
 * leaves the most to the context.
 *
 * <pre>
 *                  63                 33 32     31 30      0
 * SOURCE_IN_TAG   |  context |  source  | traffic |   tag   |
 * SOURCE_IN_DATA  |       context       | traffic |   tag   |   remote data: primitive (27-30), source
 * </pre>
 */
public final class TagFormat {
  private static final int TRAFFIC_SHIFT = 31;
  private static final int SOURCE_SHIFT = 33;
  private static final int MAX_SOURCE_BITS = 19;
  private static final long TAG_MASK = Integer.MAX_VALUE;
  private static final int PRIMITIVE_SHIFT = 27;
  private static final long DATA_SOURCE_MASK = (1 << PRIMITIVE_SHIFT) - 1;
  private static final List<Traffic> KINDS = List.of(Traffic.values());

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
    return (int)
        (sourceInData
            ? entry.data() & DATA_SOURCE_MASK
            : (entry.tag() & sourceMask) >>> SOURCE_SHIFT);
  }

  int tagOf(Completion entry) {
    return (int) (entry.tag() & TAG_MASK);
  }

  int contextOf(long bits) {
    return (int) (bits >>> contextShift);
  }

  Traffic trafficOf(long bits) {
    return KINDS.get((int) (bits >>> TRAFFIC_SHIFT & 3));
  }

  /** A message's tag and communicator, in MPI's terms. */
  String describe(long bits) {
    int context = contextOf(bits);
    return (trafficOf(bits) == Traffic.USER ? "tag " + (bits & TAG_MASK) : "part of a collective")
        + ", "
        + (context == ContextIds.WORLD ? "MPI_COMM_WORLD" : "communicator " + context);
  }

  /** What a send adds to its source, under a checking tool, to name its primitive. */
  static int primitiveBits(Element primitive) {
    return primitive.ordinal() << PRIMITIVE_SHIFT;
  }

  /** {@link Element#BYTE} if the sender named none. */
  static Element primitiveOf(Completion entry) {
    return Element.values()[(int) (entry.data() >>> PRIMITIVE_SHIFT & 15)];
  }
}
