package io.jfabric.mpi.collective;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.data.Payload;
import org.jspecify.annotations.Nullable;

/** The collectives in which every rank sends and receives blocks. */
public final class Exchanges {
  /** From this mean block size on, an allgather passes blocks round a ring. */
  private static final long RING_BLOCK_BYTES = 32 << 10;

  private static final long BRUCK_BLOCK_BYTES = 256;
  private static final int BRUCK_RANKS = 12;
  private static final int PEERS_PER_ROUND = 32;

  private Exchanges() {}

  /**
   * Gives every rank every block.
   *
   * @param own null if this rank's block is in place
   */
  public static void allGather(Schedule s, @Nullable Payload own, Blocks blocks) {
    int size = s.size();
    int me = s.me();
    if (own != null) {
      blocks.fill(s, me, own, 0, own.bytes());
    }
    long[] starts = blocks.areEqual() ? null : startsOf(blocks, size);
    long total = starts == null ? size * blocks.bytes(0) : starts[size];
    if (size <= 3 || total >= size * RING_BLOCK_BYTES) {
      for (int turn = 0; turn < size - 1; turn++) {
        blocks.send(s, (me - turn + size) % size, (me + 1) % size);
        blocks.receive(s, (me - turn - 1 + size) % size, (me - 1 + size) % size);
        s.endRound();
      }
    } else if (starts == null) {
      shareByDoubling(s, blocks.payload(0), blocks.bytes(0), null, 0);
    } else {
      Payload packed = s.scratch(total);
      s.copy(blocks.payload(me), 0, packed, starts[me], blocks.bytes(me));
      shareByDoubling(s, packed, 0, starts, 0);
      for (int rank = 0; rank < size; rank++) {
        s.copy(packed, starts[rank], blocks.payload(rank), 0, blocks.bytes(rank));
      }
    }
  }

  private static long[] startsOf(Blocks blocks, int size) {
    long[] starts = new long[size + 1];
    for (int rank = 0; rank < size; rank++) {
      starts[rank + 1] = starts[rank] + blocks.bytes(rank);
    }
    return starts;
  }

  /**
   * An allgather in logarithmic rounds that moves each byte once: a rank holds a growing run of
   * pieces from its own on, which may wrap round the end. Piece 0 is that of rank {@code first}.
   *
   * @param starts where each piece starts, or null if they have {@code pieceBytes} each
   */
  static void shareByDoubling(
      Schedule s, Payload data, long pieceBytes, long @Nullable [] starts, int first) {
    int size = s.size();
    int me = s.me();
    int place = (me - first + size) % size;
    for (int held = 1; held < size; held <<= 1) {
      int pieces = Math.min(held, size - held);
      moveRun(s, true, (me - held + size) % size, data, place, pieces, pieceBytes, starts);
      moveRun(
          s, false, (me + held) % size, data, (place + held) % size, pieces, pieceBytes, starts);
      s.endRound();
    }
  }

  private static void moveRun(
      Schedule s,
      boolean sends,
      int rank,
      Payload data,
      int from,
      int pieces,
      long pieceBytes,
      long @Nullable [] starts) {
    int until = Math.min(from + pieces, s.size());
    long start = starts != null ? starts[from] : Math.min(from * pieceBytes, data.bytes());
    long end = starts != null ? starts[until] : Math.min(until * pieceBytes, data.bytes());
    if (sends) {
      s.send(rank, data, start, end - start);
    } else {
      s.receive(rank, data, start, end - start);
    }
    if (until < from + pieces) {
      moveRun(s, sends, rank, data, 0, from + pieces - until, pieceBytes, starts);
    }
  }

  /** Sends block {@code i} to rank {@code i}, and receives block {@code i} from there. */
  public static void allToAll(Schedule s, Blocks sent, Blocks received) {
    int size = s.size();
    int me = s.me();
    if (sent.areEqual()
        && size >= BRUCK_RANKS
        && sent.bytes(0) <= BRUCK_BLOCK_BYTES
        && sent.bytes(0) == received.bytes(0)) {
      bruck(s, sent.payload(0), received.payload(0), sent.bytes(0));
      return;
    }
    received.fill(s, me, sent.payload(me), sent.at(me), sent.bytes(me));
    for (int distance = 1; distance < size; distance++) {
      int source = (me - distance + size) % size;
      int destination = (me + distance) % size;
      received.receive(s, source, source);
      sent.send(s, destination, destination);
      if (distance % PEERS_PER_ROUND == 0) {
        s.endRound();
      }
    }
    s.endRound();
  }

  /** Bruck's algorithm: in each round, the blocks whose distance has one bit set go that far. */
  private static void bruck(Schedule s, Payload sent, Payload received, long block) {
    int size = s.size();
    int me = s.me();
    Payload byDistance = s.scratch(size * block);
    Payload leaving = s.scratch(size / 2 * block);
    Payload arriving = s.scratch(size / 2 * block);
    Spreads.rotate(s, sent, byDistance, me * block);
    for (int bit = 1; bit < size; bit <<= 1) {
      long run = bit * block;
      int runs = size / (2 * bit);
      long lastAt = (2L * runs + 1) * run;
      long last = Math.max(0, size * block - lastAt);
      s.copyStrided(byDistance, run, 2 * run, leaving, 0, run, run, runs);
      s.copy(byDistance, lastAt, leaving, runs * run, last);
      s.send((me + bit) % size, leaving, 0, runs * run + last);
      s.receive((me - bit + size) % size, arriving, 0, runs * run + last);
      s.endRound();
      s.copyStrided(arriving, 0, run, byDistance, run, 2 * run, run, runs);
      s.copy(arriving, runs * run, byDistance, lastAt, last);
    }
    s.copyStrided(byDistance, 0, block, received, me * block, -block, block, me + 1L);
    s.copyStrided(
        byDistance,
        (me + 1L) * block,
        block,
        received,
        (size - 1L) * block,
        -block,
        block,
        size - me - 1L);
  }

  /**
   * Exchanges blocks with neighbours, of which a negative one is absent.
   *
   * @param sent a block for each destination, or null to send them all {@code same}
   * @param paired whether the neighbours come as the two sides of each dimension. Both may be one
   *     rank, whose first message, sent downward, must then arrive as the one from above.
   */
  public static void withNeighbours(
      Schedule s,
      int[] sources,
      int[] destinations,
      boolean paired,
      @Nullable Blocks sent,
      @Nullable Payload same,
      Blocks received) {
    for (int i = 0; i < sources.length; i++) {
      int block = paired ? i ^ 1 : i;
      if (sources[block] >= 0) {
        received.receive(s, block, sources[block]);
      }
    }
    for (int i = 0; i < destinations.length; i++) {
      if (destinations[i] >= 0 && sent != null) {
        sent.send(s, i, destinations[i]);
      } else if (destinations[i] >= 0) {
        s.send(destinations[i], requireNonNull(same));
      }
    }
    s.endRound();
  }
}
