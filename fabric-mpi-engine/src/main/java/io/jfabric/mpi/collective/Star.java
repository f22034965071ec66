package io.jfabric.mpi.collective;

import io.jfabric.mpi.data.Payload;

/**
 * An allreduce of a few bytes among a few ranks of one host: rank 0 collects, reduces and answers.
 * That is two hops where a butterfly takes three, and ranks that share a core each need only one
 * turn on it. Operands are grouped as {@link Butterfly} groups them, so results are the same.
 */
final class Star {
  private static final int MAX_RANKS = 8;
  private static final long MAX_BYTES = 256;

  private Star() {}

  /** Every rank gets the same answer. */
  static boolean suits(Schedule s, long bytes) {
    int ranks = s.size();
    boolean takesThreeHops = ranks == 3 || ranks > 4;
    return takesThreeHops && ranks <= MAX_RANKS && bytes <= MAX_BYTES && s.isOnOneHost();
  }

  /** The input may be the output. */
  static void allReduce(Schedule s, Payload in, Payload out) {
    if (s.me() != 0) {
      s.send(0, in);
      s.endRound();
      s.receive(0, out);
      s.endRound();
      return;
    }
    int ranks = s.size();
    long bytes = in.bytes();
    Payload all = s.scratch(ranks * bytes);
    s.copy(in, 0, all, 0, bytes);
    for (int rank = 1; rank < ranks; rank++) {
      s.receive(rank, all, rank * bytes, bytes);
    }
    s.endRound();
    for (int rank = 0; Places.isPaired(ranks, rank); rank += 2) {
      merge(s, all, rank, rank + 1, bytes);
    }
    for (int bit = 1; bit < Places.count(ranks); bit <<= 1) {
      for (int place = 0; place < Places.count(ranks); place += 2 * bit) {
        merge(s, all, Places.firstAt(ranks, place), Places.firstAt(ranks, place + bit), bytes);
      }
    }
    s.copy(all, 0, out, 0, bytes);
    for (int rank = 1; rank < ranks; rank++) {
      s.send(rank, out);
    }
    s.endRound();
  }

  /** Leaves the result in the left rank's block. */
  private static void merge(Schedule s, Payload all, int left, int right, long bytes) {
    s.reduce(all, left * bytes, all, right * bytes, all, left * bytes, bytes);
  }
}
