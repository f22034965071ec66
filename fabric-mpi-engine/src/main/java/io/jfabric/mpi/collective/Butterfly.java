package io.jfabric.mpi.collective;

import static io.jfabric.mpi.collective.Places.EVERYBODY;

import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Payload;

/**
 * Reduce and allreduce. Ranks take their {@link Places}, and then meet at doubling distances: with
 * all the data if it is small, and with halves of halves if it is large. Operands always stay in
 * rank order and are grouped in one way, so the operator need not commute, and a floating-point
 * result depends on the number of ranks alone.
 */
public final class Butterfly {

  private static final long HALVING_BYTES = 8 << 10;

  private Butterfly() {}

  /** The input may be the output. */
  public static void allReduce(Schedule s, Payload in, Payload out) {
    // A user's operator may throw, which every rank must get to see.
    if (s.combiner() instanceof BuiltinCombiner && Star.suits(s, in.bytes())) {
      Star.allReduce(s, in, out);
    } else {
      reduce(s, in, out, EVERYBODY);
    }
  }

  /** Ranks other than the root use {@code out} as scratch memory. */
  public static void reduce(Schedule s, Payload in, Payload out, int root) {
    int me = s.me();
    long bytes = in.bytes();
    if (s.size() == 1 || bytes == 0) {
      s.copy(in, 0, out, 0, bytes);
      return;
    }
    boolean paired = Places.isPaired(s.size(), me);
    int place = Places.of(s.size(), me);
    if (Places.rankAt(s.size(), place, root) != me) {
      s.send(me ^ 1, in);
      s.endRound();
      if (root == EVERYBODY) {
        s.receive(me ^ 1, out);
        s.endRound();
      }
      return;
    }
    Payload partial = in;
    if (paired) {
      merge(s, me ^ 1, in, out, 0, bytes);
      partial = out;
    }
    if (bytes >= HALVING_BYTES && (root == EVERYBODY || s.size() > 2)) {
      halve(s, partial, out, root, 1, 0, bytes / s.combiner().itemBytes());
    } else {
      meetWhole(s, partial, out, root);
    }
    if (paired && root == EVERYBODY) {
      s.send(me ^ 1, out);
      s.endRound();
    }
  }

  private static void meetWhole(Schedule s, Payload in, Payload out, int root) {
    int place = Places.of(s.size(), s.me());
    int offRoot = root == EVERYBODY ? 0 : place ^ Places.of(s.size(), root);
    Payload partial = in;
    for (int bit = 1; bit < Places.count(s.size()); bit <<= 1) {
      int partner = Places.rankAt(s.size(), place ^ bit, root);
      boolean leaves = (offRoot & bit) != 0;
      if (root == EVERYBODY || leaves) {
        s.send(partner, partial);
      }
      if (leaves) {
        s.endRound();
        return;
      }
      merge(s, partner, partial, out, 0, in.bytes());
      partial = out;
    }
  }

  /**
   * Reduces half of a range of items here, recursively, and then puts the halves together again.
   */
  private static void halve(
      Schedule s, Payload partial, Payload out, int root, int bit, long first, long end) {
    if (bit == Places.count(s.size())) {
      return;
    }
    long item = s.combiner().itemBytes();
    int place = Places.of(s.size(), s.me());
    int partner = Places.rankAt(s.size(), place ^ bit, root);
    long middle = (first + end) >>> 1;
    boolean lower = (place & bit) == 0;
    long keptFirst = lower ? first : middle;
    long keptEnd = lower ? middle : end;
    long keptBytes = (keptEnd - keptFirst) * item;
    long givenAt = (lower ? middle : first) * item;
    long givenBytes = (end - first) * item - keptBytes;
    s.send(partner, partial, givenAt, givenBytes);
    merge(s, partner, partial, out, keptFirst * item, keptBytes);

    halve(s, out, out, root, bit << 1, keptFirst, keptEnd);

    int offRoot = root == EVERYBODY ? 0 : place ^ Places.of(s.size(), root);
    if (offRoot < bit) {
      s.receive(partner, out, givenAt, givenBytes);
    }
    if (root == EVERYBODY || Integer.highestOneBit(offRoot) == bit) {
      s.send(partner, out, keptFirst * item, keptBytes);
    }
    s.endRound();
  }

  /** Receives a partner's range, ends the round, and combines it with this rank's in rank order. */
  private static void merge(
      Schedule s, int partner, Payload partial, Payload out, long at, long bytes) {
    Payload theirs = partial == out ? s.spare(bytes) : out;
    long theirsAt = partial == out ? 0 : at;
    s.receive(partner, theirs, theirsAt, bytes);
    s.endRound();
    if (partner < s.me()) {
      s.reduce(theirs, theirsAt, partial, at, out, at, bytes);
    } else {
      s.reduce(partial, at, theirs, theirsAt, out, at, bytes);
    }
  }
}
