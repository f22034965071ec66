package io.jfabric.mpi.collective;

/**
 * Where ranks stand in a butterfly. Neighbours pair up, from rank 0 on, until a power of two of
 * places is left.
 */
public final class Places {
  /** The root of a reduction whose result goes to all. */
  public static final int EVERYBODY = -1;

  private Places() {}

  public static int count(int ranks) {
    return Integer.highestOneBit(ranks);
  }

  /** Whether the rank shares its place, with {@code rank ^ 1}. */
  public static boolean isPaired(int ranks, int rank) {
    return rank < 2 * pairs(ranks);
  }

  public static int of(int ranks, int rank) {
    return isPaired(ranks, rank) ? rank / 2 : rank - pairs(ranks);
  }

  /** The rank that stands for a place: of a pair the odd one, unless the other is the root. */
  public static int rankAt(int ranks, int place, int root) {
    if (place >= pairs(ranks)) {
      return place + pairs(ranks);
    }
    return 2 * place == root ? root : 2 * place + 1;
  }

  /** The lower rank of a place. */
  static int firstAt(int ranks, int place) {
    return place + Math.min(place, pairs(ranks));
  }

  private static int pairs(int ranks) {
    return ranks - count(ranks);
  }
}
