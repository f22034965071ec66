package io.jfabric.mpi.window;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.collective.Team;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.TypeMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The {@link Exposure#card} of each target. The ranks of a large window form blocks of about the
 * square root of their number. A rank has the cards of its own block, and reads any other from the
 * first rank of that block when it first needs it.
 */
public final class Cards {
  public static final int WORDS = 5;

  // A card's words.
  static final int CONTROL_KEY = 0;
  static final int DATA_KEY = 1;
  static final int SIZE_BYTES = 2;
  static final int UNIT_BYTES = 3;
  static final int ALIGNMENT = 4;

  /** Up to this size the ranks form one block. */
  private static final int FEW_RANKS = 256;

  private static final TypeMap WORD = TypeMap.of(Element.LONG);

  private final int firstRank;
  private final long[] block;
  private final int blockRanks;
  private final long[] keysByBlock;
  private final Map<Integer, long[]> fetched = new ConcurrentHashMap<>(0);

  private Cards(int firstRank, long[] block, int blockRanks, long[] keysByBlock) {
    this.firstRank = firstRank;
    this.block = block;
    this.blockRanks = blockRanks;
    this.keysByBlock = keysByBlock;
  }

  /** Takes the card of every rank up to the last target, end to end. */
  public static Cards of(long[] all) {
    return new Cards(0, all, all.length / WORDS, new long[0]);
  }

  /** Collective. */
  static Cards share(Communicator on, String call, Exposure exposure) {
    if (on.size() <= FEW_RANKS) {
      return of(Derivations.share(on, call, exposure.card()));
    }
    int blockRanks = (int) Math.sqrt(on.size());
    int first = on.rank() - on.rank() % blockRanks;
    Team team =
        new Team(
            on.channel.local().slice(first, Math.min(on.size(), first + blockRanks)),
            on.rank() - first);
    long[] block = Derivations.share(on, team, call, exposure.card());
    long[] keys = new long[Math.ceilDiv(on.size(), blockRanks)];
    if (on.rank() == first) {
      keys[first / blockRanks] = exposure.publish(block);
    }
    return new Cards(first, block, blockRanks, Derivations.sum(on, call, keys));
  }

  /** A word of a target's card, or 0 if reading it has failed, which the targets then keep. */
  long word(Targets targets, String call, int target, int word) {
    int at = (target - firstRank) * WORDS;
    return at >= 0 && at < block.length ? block[at + word] : fetch(targets, call, target)[word];
  }

  private long[] fetch(Targets targets, String call, int target) {
    long[] card = fetched.get(target);
    if (card == null) {
      card = new long[WORDS];
      int place = target % blockRanks;
      RemoteAccess read = targets.access(call);
      Targets.bindWords(read.result(), card);
      long offset = (long) place * WORDS * Long.BYTES;
      if (targets.complete(
          read.read(
              new Place(
                  target - place,
                  keysByBlock[target / blockRanks],
                  Long.BYTES,
                  offset,
                  WORDS,
                  WORD)))) {
        fetched.put(target, card);
      }
    }
    return card;
  }
}
