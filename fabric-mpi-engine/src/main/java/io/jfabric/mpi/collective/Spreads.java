package io.jfabric.mpi.collective;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.engine.Failure;
import org.jspecify.annotations.Nullable;

/** The barrier, and the collectives that move data from or to a root. */
public final class Spreads {
  /** Up to this many ranks a root talks to each itself, however small the blocks. */
  private static final int FLAT_RANKS = 8;

  private static final long TREE_BLOCK_BYTES = 2048;
  private static final long SPLIT_BROADCAST_BYTES = 128 << 10;

  private Spreads() {}

  /**
   * A butterfly where the ranks fill one, since reductions use those links too; else dissemination.
   */
  public static void barrier(Schedule s) {
    int size = s.size();
    int me = s.me();
    for (int distance = 1; distance < size; distance <<= 1) {
      if (Integer.bitCount(size) == 1) {
        s.signal(me ^ distance, me ^ distance);
      } else {
        s.signal((me + distance) % size, (me - distance + size) % size);
      }
      s.endRound();
    }
  }

  /** A binomial tree; for much data, a scatter down that tree and an allgather. */
  public static void broadcast(Schedule s, Payload data, int root) {
    int size = s.size();
    int place = (s.me() - root + size) % size;
    boolean split = size > 2 && data.bytes() >= SPLIT_BROADCAST_BYTES;
    long piece = Math.ceilDiv(data.bytes(), size);
    int span = span(place, size);
    if (place != 0) {
      int parent = (place - span + root) % size;
      if (split) {
        s.receive(parent, data, clip(data, place * piece), length(data, place, span, piece));
      } else {
        s.receiveAtMost(parent, data, 0, data.bytes());
      }
      s.endRound();
    }
    for (int step = span >> 1; step > 0; step >>= 1) {
      int child = place + step;
      if (child < size && split) {
        s.send(
            (child + root) % size,
            data,
            clip(data, child * piece),
            length(data, child, step, piece));
      } else if (child < size) {
        s.send((child + root) % size, data);
      }
    }
    s.endRound();
    if (split) {
      Exchanges.shareByDoubling(s, data, piece, null, root);
    }
  }

  /**
   * Gives each rank its block of the root's.
   *
   * @param blocks null but at the root
   * @param own null at a root that leaves its block in place
   * @param equal whether all blocks are known to have one size
   */
  public static void scatter(
      Schedule s, @Nullable Blocks blocks, @Nullable Payload own, int root, boolean equal) {
    long blockBytes = blocks != null ? blocks.bytes(root) : requireNonNull(own).bytes();
    if (blocks != null && own != null) {
      copyOwn(s, blocks.payload(root), blocks.at(root), blockBytes, own, 0, own.bytes());
    }
    if (equal && usesTree(s, blockBytes)) {
      scatterByTree(s, blocks, own, root, blockBytes);
    } else if (blocks != null) {
      sendEach(s, blocks);
    } else {
      s.receiveAtMost(root, requireNonNull(own), 0, blockBytes);
    }
    s.endRound();
  }

  private static void scatterByTree(
      Schedule s, @Nullable Blocks blocks, @Nullable Payload own, int root, long block) {
    int size = s.size();
    int place = (s.me() - root + size) % size;
    int span = span(place, size);
    Payload subtree = s.scratch(Math.min(span, size - place) * block);
    if (blocks != null) {
      rotate(s, blocks.payload(0), subtree, root * block);
    } else {
      s.receive((place - span + root) % size, subtree);
      s.endRound();
      s.copy(subtree, 0, requireNonNull(own), 0, block);
    }
    for (int step = span >> 1; step > 0; step >>= 1) {
      if (place + step < size) {
        s.send(
            (place + step + root) % size,
            subtree,
            step * block,
            length(subtree, step, step, block));
      }
    }
  }

  /** The reverse of {@link #scatter}. */
  public static void gather(
      Schedule s, @Nullable Payload own, @Nullable Blocks blocks, int root, boolean equal) {
    long blockBytes = blocks != null ? blocks.bytes(root) : requireNonNull(own).bytes();
    if (blocks != null && own != null) {
      blocks.fill(s, root, own, 0, own.bytes());
    }
    if (equal && usesTree(s, blockBytes)) {
      gatherByTree(s, own, blocks, root, blockBytes);
    } else if (blocks != null) {
      receiveEach(s, blocks);
    } else {
      s.send(root, requireNonNull(own));
    }
    s.endRound();
  }

  private static void gatherByTree(
      Schedule s, @Nullable Payload own, @Nullable Blocks blocks, int root, long block) {
    int size = s.size();
    int place = (s.me() - root + size) % size;
    int span = span(place, size);
    Payload subtree = s.scratch(Math.min(span, size - place) * block);
    for (int step = 1; step < span && place + step < size; step <<= 1) {
      s.receive(
          (place + step + root) % size, subtree, step * block, length(subtree, step, step, block));
    }
    s.endRound();
    if (blocks != null) {
      s.copy(blocks.payload(0), blocks.at(root), subtree, 0, block);
      rotate(s, subtree, blocks.payload(0), (size - root) * block);
    } else {
      s.copy(requireNonNull(own), 0, subtree, 0, block);
      s.send((place - span + root) % size, subtree);
    }
  }

  /** Sends every other rank its block. */
  public static void sendEach(Schedule s, Blocks blocks) {
    for (int rank = 0; rank < s.size(); rank++) {
      if (rank != s.me()) {
        blocks.send(s, rank, rank);
      }
    }
  }

  /** Receives every other rank's block. */
  public static void receiveEach(Schedule s, Blocks blocks) {
    for (int rank = 0; rank < s.size(); rank++) {
      if (rank != s.me()) {
        blocks.receive(s, rank, rank);
      }
    }
  }

  /** Moves what a rank sends itself, with the outcome that a message would have. */
  static void copyOwn(
      Schedule s, Payload from, long fromAt, long length, Payload to, long toAt, long room) {
    if (length > room || (length < room && to.isStaged())) {
      s.fail(
          new Failure(
              Failure.Kind.TRUNCATED,
              "this rank sends itself "
                  + length
                  + " bytes but receives "
                  + room
                  + "; the counts and types must agree"));
    } else if (length < room) {
      s.gotShortData(s.engine().ownProcess(), length, room);
    }
    s.copy(from, fromAt, to, toAt, Math.min(length, room));
  }

  /** Copies a payload so that the byte at {@code first} comes first. */
  static void rotate(Schedule s, Payload from, Payload to, long first) {
    s.copy(from, first, to, 0, from.bytes() - first);
    s.copy(from, 0, to, from.bytes() - first, first);
  }

  private static boolean usesTree(Schedule s, long blockBytes) {
    return s.size() > FLAT_RANKS && blockBytes <= TREE_BLOCK_BYTES;
  }

  /** How many places the subtree at a place of a binomial tree would have, were it full. */
  private static int span(int place, int size) {
    return place != 0 ? Integer.lowestOneBit(place) : Integer.highestOneBit(2 * size - 1);
  }

  private static long length(Payload data, int first, int pieces, long pieceBytes) {
    return clip(data, (first + pieces) * pieceBytes) - clip(data, first * pieceBytes);
  }

  private static long clip(Payload data, long at) {
    return Math.min(at, data.bytes());
  }
}
