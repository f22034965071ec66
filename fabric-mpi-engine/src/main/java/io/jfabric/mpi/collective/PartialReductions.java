package io.jfabric.mpi.collective;

import io.jfabric.mpi.data.Payload;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The reductions that give each rank a result of its own. Operands stay in rank order. */
public final class PartialReductions {
  private static final long PAIRWISE_BLOCK_BYTES = 2048;
  private static final long CHAIN_PIECE_BYTES = 16 << 10;

  private PartialReductions() {}

  /**
   * Reduces, and leaves each rank its block. The output must not overlap the input.
   *
   * @param counts each rank's items, or null if the blocks are equal
   */
  public static void reduceScatter(
      Schedule s, Payload in, Payload out, int @Nullable [] counts, long itemBytes) {
    int size = s.size();
    int me = s.me();
    long block = out.bytes();
    long ownAt = blockStart(me, counts, itemBytes, block);
    if (size == 1 || in.bytes() < size * PAIRWISE_BLOCK_BYTES) {
      Payload all = s.scratch(in.bytes());
      Butterfly.allReduce(s, in, all);
      s.copy(all, ownAt, out, 0, block);
      return;
    }
    // Blocks arrive from me-1 down to 0, then from the last rank down to me+1: two runs, each of
    // which grows to the left.
    Payload above = me == size - 1 ? out : s.scratch(block);
    s.copy(in, ownAt, out, 0, block);
    long sentAt = ownAt + block;
    for (int distance = 1; distance < size; distance++) {
      int destination = (me + distance) % size;
      int source = (me - distance + size) % size;
      long sentBytes = counts == null ? block : counts[destination] * itemBytes;
      sentAt = destination == 0 ? 0 : sentAt;
      s.send(destination, in, sentAt, sentBytes);
      sentAt += sentBytes;
      if (source == size - 1) {
        s.receive(source, above);
        s.endRound();
      } else {
        prepend(s, source, source < me ? out : above, 0, block);
      }
    }
    if (above != out) {
      s.reduce(out, 0, above, 0, out, 0, block);
    }
  }

  /** Where a rank's block starts in the input of {@link #reduceScatter}. */
  public static long blockStart(
      int rank, int @Nullable [] counts, long itemBytes, long equalBytes) {
    return counts == null
        ? rank * equalBytes
        : Arrays.stream(counts, 0, rank).asLongStream().sum() * itemBytes;
  }

  /** The inclusive prefix reduction. The input may be the output. */
  public static void scan(Schedule s, Payload in, Payload out) {
    int size = s.size();
    int me = s.me();
    long bytes = in.bytes();
    s.copy(in, 0, out, 0, bytes);
    if (size > 2 && bytes >= size * CHAIN_PIECE_BYTES) {
      scanByChain(s, out);
      return;
    }
    for (int distance = 1; distance < size; distance <<= 1) {
      if (me + distance < size) {
        s.send(me + distance, out);
      }
      if (me >= distance) {
        prepend(s, me - distance, out, 0, bytes);
      }
    }
    s.endRound();
  }

  /** Passes piece after piece along the ranks, so that each byte is sent once. */
  private static void scanByChain(Schedule s, Payload data) {
    int me = s.me();
    long item = s.combiner().itemBytes();
    long piece =
        Math.ceilDiv(Math.max(CHAIN_PIECE_BYTES, data.bytes() / (8L * s.size())), item) * item;
    for (long at = 0; at < data.bytes(); at += piece) {
      long length = Math.min(piece, data.bytes() - at);
      if (me > 0) {
        prepend(s, me - 1, data, at, length);
      }
      if (me < s.size() - 1) {
        s.send(me + 1, data, at, length);
      }
    }
    s.endRound();
  }

  /** The exclusive prefix reduction, which leaves the output of rank 0 alone. */
  public static void exclusiveScan(Schedule s, Payload in, Payload out) {
    Payload inclusive = s.scratch(in.bytes());
    scan(s, in, inclusive);
    if (s.me() < s.size() - 1) {
      s.send(s.me() + 1, inclusive);
    }
    if (s.me() > 0) {
      s.receive(s.me() - 1, out);
    }
    s.endRound();
  }

  /** Receives a left operand, ends the round, and combines it into a range. */
  private static void prepend(Schedule s, int source, Payload data, long at, long bytes) {
    Payload theirs = s.spare(bytes);
    s.receive(source, theirs, 0, bytes);
    s.endRound();
    s.reduce(theirs, 0, data, at, data, at, bytes);
  }
}
