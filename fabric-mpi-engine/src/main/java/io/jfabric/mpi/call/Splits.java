package io.jfabric.mpi.call;

import io.jfabric.mpi.comm.Collective;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.RankMap;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds each rank's group in a split, with memory and traffic that only rank 0 has for all. */
final class Splits {
  /** Up to this size each rank sorts all choices itself, which takes half as many rounds. */
  private static final int FEW_RANKS = 256;

  private static final int NOBODY = -1;

  // What rank 0 tells each rank. A group that is not one run comes down a binary tree of its own.
  private static final int LENGTH = 0;
  private static final int RUN = 1;
  private static final int PARENT = RUN + RankMap.RUN_INTS;
  private static final int CHILDREN = PARENT + 1;
  private static final int ANSWER_INTS = CHILDREN + 2;

  private Splits() {}

  /** The ranks that have given this one's colour, by key and then by rank. */
  static RankMap groupOf(Communicator parent, String call, int colour, int key) {
    long choice = (long) key << 32 | Integer.toUnsignedLong(colour);
    if (parent.size() > FEW_RANKS && !parent.spansJobs()) {
      return askRoot(parent, call, choice);
    }
    long[] choices = Derivations.share(parent, call, choice);
    IntStream ranks =
        IntStream.range(0, parent.size()).filter(rank -> (int) choices[rank] == colour);
    return processesOf(parent, byKey(ranks, choices));
  }

  private static RankMap askRoot(Communicator parent, String call, long choice) {
    int served = parent.rank() == 0 ? parent.size() : 0;
    long[] choices = new long[served];
    RootedCalls.gather(
            parent.collective(call),
            new long[] {choice},
            1,
            DatatypeState.LONG,
            choices,
            1,
            DatatypeState.LONG,
            0)
        .run();
    int[] answers = new int[served * ANSWER_INTS];
    Map<Integer, int[]> listsByLeader = answer(parent, choices, answers);
    int[] own = new int[ANSWER_INTS];
    RootedCalls.scatter(
            parent.collective(call),
            answers,
            ANSWER_INTS,
            DatatypeState.INT,
            own,
            ANSWER_INTS,
            DatatypeState.INT,
            0)
        .run();

    Collective c = parent.collective(call);
    TypeMap ints = parent.layout(DatatypeState.INT);
    int[] encoded = listsByLeader.remove(parent.rank());
    listsByLeader.forEach((leader, list) -> c.send(leader, c.input(list, 0, list.length, ints)));
    if (own[LENGTH] == RankMap.RUN_INTS) {
      encoded = Arrays.copyOfRange(own, RUN, PARENT);
    } else if (encoded == null) {
      encoded = new int[own[LENGTH]];
    }
    if (own[LENGTH] != RankMap.RUN_INTS) {
      var list = c.output(encoded, 0, encoded.length, ints, true);
      if (own[PARENT] != parent.rank()) {
        c.receive(own[PARENT], list);
        c.endRound();
      }
      for (int at = CHILDREN; at < ANSWER_INTS && own[at] != NOBODY; at++) {
        c.send(own[at], list);
      }
    }
    c.run();
    return RankMap.decode(encoded);
  }

  /**
   * Fills in each rank's answer, and gives the groups that did not fit, by the roots of their
   * trees.
   */
  private static Map<Integer, int[]> answer(Communicator parent, long[] choices, int[] answers) {
    Map<Integer, IntStream.Builder> byColour = new LinkedHashMap<>();
    for (int rank = 0; rank < choices.length; rank++) {
      byColour.computeIfAbsent((int) choices[rank], _ -> IntStream.builder()).add(rank);
    }
    Map<Integer, int[]> listsByLeader = new LinkedHashMap<>();
    for (IntStream.Builder sameColour : byColour.values()) {
      int[] ranks = sameColour.build().toArray();
      int[] encoded = processesOf(parent, byKey(Arrays.stream(ranks), choices)).encode();
      if (encoded.length != RankMap.RUN_INTS) {
        listsByLeader.put(ranks[0], encoded);
      }
      for (int place = 0; place < ranks.length; place++) {
        int at = ranks[place] * ANSWER_INTS;
        answers[at + LENGTH] = encoded.length;
        System.arraycopy(encoded, 0, answers, at + RUN, RankMap.RUN_INTS);
        answers[at + PARENT] = place == 0 ? 0 : ranks[(place - 1) / 2];
        for (int side = 0; side < 2; side++) {
          int child = 2 * place + 1 + side;
          answers[at + CHILDREN + side] = child < ranks.length ? ranks[child] : NOBODY;
        }
      }
    }
    return listsByLeader;
  }

  private static IntStream byKey(IntStream ranks, long[] choices) {
    return ranks
        .mapToLong(rank -> choices[rank] >> 32 << 32 | rank)
        .sorted()
        .mapToInt(keyAndRank -> (int) keyAndRank);
  }

  private static RankMap processesOf(Communicator parent, IntStream ranks) {
    return RankMap.of(ranks.map(parent.channel.local()::process).toArray());
  }
}
