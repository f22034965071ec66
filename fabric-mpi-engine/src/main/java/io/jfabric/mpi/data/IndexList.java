package io.jfabric.mpi.data;

import java.nio.IntBuffer;

/**
 * Where each word of some consecutive items is, in packing order. One loop over it moves items of
 * short runs several times faster than a copy for each run does. Immutable.
 */
final class IndexList {
  /** How many words are moved at a time, and so how many items are worth listing. */
  static final int BLOCK_WORDS = 1024;

  private static final int MAX_WORDS_PER_RUN = 10;

  /** For items whose runs are so long that copying each is faster. */
  static final IndexList NONE = new IndexList(0, new int[0], 0);

  /** A word has 2 to this power bytes: 1, 4 or 8. */
  final int shift;

  /** Counted in words from the first item. They wrap as an {@code int} does, and so do the sums. */
  final int[] indices;

  /** From the first item listed to the one after the last. */
  final long spanBytes;

  private IndexList(int shift, int[] indices, long spanBytes) {
    this.shift = shift;
    this.indices = indices;
    this.spanBytes = spanBytes;
  }

  /** Whether the runs may be short enough, which spares the others a look at every one. */
  static boolean hasShortRuns(TypeMap type) {
    return type.size() / type.runs() <= MAX_WORDS_PER_RUN * Long.BYTES;
  }

  /** Whether an item's list is short, or else about as long as the type's own list of blocks. */
  static boolean isSmall(TypeMap type) {
    long blocks = Math.clamp(type.blocks().length, 64, 1 << 23);
    return type.size() <= blocks * MAX_WORDS_PER_RUN * Long.BYTES;
  }

  /** The list of one {@linkplain #isSmall small} item, or of as many as fill a block. */
  static IndexList of(TypeMap type, boolean several) {
    int shift = shiftOf(type, several);
    int words = (int) (type.size() >> shift);
    if (words / type.runs() > MAX_WORDS_PER_RUN) {
      return NONE;
    }
    int items = several ? Math.max(1, BLOCK_WORDS / words) : 1;
    int[] indices = new int[items * words];
    type.walk(0, 1, new Lister(IntBuffer.wrap(indices), shift));
    int extentWords = (int) (type.extent() >> shift);
    for (int at = words; at < indices.length; at++) {
      indices[at] = indices[at - words] + extentWords;
    }
    return new IndexList(shift, indices, items * type.extent());
  }

  /** The widest word of which all runs are made; but an array of ints or floats needs its own. */
  private static int shiftOf(TypeMap type, boolean several) {
    Element primitive = type.primitive();
    Alignment alignment = new Alignment();
    alignment.bits = primitive == Element.INT || primitive == Element.FLOAT ? 4 : 8;
    alignment.bits |= several ? type.extent() : 0;
    type.walk(0, 1, alignment);
    int shift = Long.numberOfTrailingZeros(alignment.bits);
    return shift == 1 ? 0 : shift;
  }

  // Not lambdas, whose first use would cost a short job more than the list saves it.
  private static final class Alignment implements TypeMap.RunVisitor {
    long bits;

    @Override
    public boolean visit(long offset, long length) {
      bits |= offset | length;
      return true;
    }
  }

  private record Lister(IntBuffer indices, int shift) implements TypeMap.RunVisitor {
    @Override
    public boolean visit(long offset, long length) {
      for (long word = offset >> shift; word < (offset + length) >> shift; word++) {
        indices.put((int) word);
      }
      return true;
    }
  }
}
