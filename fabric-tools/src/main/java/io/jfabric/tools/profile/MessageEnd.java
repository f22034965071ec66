package io.jfabric.tools.profile;

/**
 * One rank's side of a message, or the whole of a remote access.
 *
 * @param peer an index into {@link RankLog#peers}
 * @param id the same on both sides, and different for each message between two ranks
 * @param row the call that posted it, or {@link Span#NONE}
 * @param start when a send or access was posted, or a receive matched
 */
record MessageEnd(Side side, int peer, long id, int row, long bytes, long start, long end) {
  enum Side {
    SEND,
    RECEIVE,
    WRITE,
    READ
  }

  static long idOf(long sequence, long tag) {
    return sequence ^ (tag * 0x9E3779B97F4A7C15L);
  }

  MessageEnd inRow(int index) {
    return new MessageEnd(side, peer, id, index, bytes, start, end);
  }
}
