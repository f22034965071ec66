package io.jfabric.mpi.comm;

import io.jfabric.mpi.engine.RankMap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operations on groups of processes. A null group is one that has been freed. */
public final class Groups {
  /** Up to this many are cut out of a group without a look at the others. */
  private static final int FEW_MEMBERS = 8;

  private Groups() {}

  /** The calling process's place, or {@link Constants#UNDEFINED}. */
  public static int ownRank(RankMap group) {
    return defined(group.rankOf(LocalRank.current().engine.ownProcess()));
  }

  /** The places in the second group of members of the first, or {@link Constants#UNDEFINED}. */
  public static int[] translateRanks(RankMap from, int[] ranks1, RankMap to) {
    IntUnaryOperator places = to.index();
    int[] ranks2 = Errors.required(ranks1, "ranks1").clone();
    for (int i = 0; i < ranks2.length; i++) {
      if (ranks2[i] != Constants.PROC_NULL) {
        ranks2[i] = defined(places.applyAsInt(from.process(checked(ranks2[i], from))));
      }
    }
    return ranks2;
  }

  public static RankMap union(RankMap first, RankMap second) {
    return first.followedBy(difference(second, first));
  }

  public static RankMap intersection(RankMap first, RankMap second) {
    return select(first, second, true);
  }

  public static RankMap difference(RankMap from, RankMap removed) {
    if (removed.size() > FEW_MEMBERS) {
      return select(from, removed, false);
    }
    int[] gone = removed.processes().map(from::rankOf).filter(rank -> rank >= 0).sorted().toArray();
    RankMap kept = RankMap.EMPTY;
    int next = 0;
    for (int rank : gone) {
      kept = kept.followedBy(from.slice(next, rank));
      next = rank + 1;
    }
    return kept.followedBy(from.slice(next, from.size()));
  }

  /** The members at these places, in this order. */
  public static RankMap include(RankMap all, int[] ranks) {
    BitSet seen = new BitSet();
    for (int rank : Errors.required(ranks, "ranks")) {
      if (seen.get(checked(rank, all))) {
        throw Errors.raise(ErrorClass.ERR_RANK, "rank " + rank + " is named twice");
      }
      seen.set(rank);
    }
    return RankMap.of(Arrays.stream(ranks).map(all::process).toArray());
  }

  /** {@link #include} of ranges, each a first rank, a last rank and a stride. */
  public static RankMap includeRanges(RankMap all, int[][] ranges) {
    IntStream.Builder ranks = IntStream.builder();
    for (int[] range : Errors.required(ranges, "ranges")) {
      if (range == null
          || range.length < 3
          || range[2] == 0
          || ((long) range[1] - range[0]) * range[2] < 0) {
        throw Errors.raise(
            ErrorClass.ERR_ARG,
            Arrays.toString(range) + " is no first rank, last rank and stride that leads there");
      }
      for (long turn = 0; turn <= ((long) range[1] - range[0]) / range[2]; turn++) {
        ranks.add(checked((int) (range[0] + turn * range[2]), all));
      }
    }
    return include(all, ranks.build().toArray());
  }

  public static RankMap membersOf(@Nullable RankMap group, @Nullable ErrorScope scope) {
    if (group == null) {
      String message = "the group is null or has been freed";
      throw scope == null
          ? Errors.raise(ErrorClass.ERR_GROUP, message)
          : scope.fail(ErrorClass.ERR_GROUP, message);
    }
    return group;
  }

  /** The ranks that a group's members have in a communicator, to which they must all belong. */
  public static int[] ranksIn(@Nullable RankMap group, RankMap whole, ErrorScope scope) {
    return within(group, whole, scope).processes().map(whole.index()).toArray();
  }

  /** Checks that a group is part of another. */
  public static RankMap within(@Nullable RankMap group, RankMap whole, ErrorScope scope) {
    RankMap members = membersOf(group, scope);
    if (!whole.containsAll(members)) {
      throw scope.fail(ErrorClass.ERR_GROUP, "the group has members that are not in " + scope);
    }
    return members;
  }

  public static int compare(RankMap first, RankMap second) {
    if (first.equals(second)) {
      return Constants.IDENT;
    }
    return first.size() == second.size() && select(first, second, false).size() == 0
        ? Constants.SIMILAR
        : Constants.UNEQUAL;
  }

  private static RankMap select(RankMap from, RankMap other, boolean shared) {
    IntUnaryOperator places = other.index();
    return RankMap.of(
        from.processes().filter(member -> (places.applyAsInt(member) >= 0) == shared).toArray());
  }

  private static int checked(int rank, RankMap group) {
    if (rank < 0 || rank >= group.size()) {
      throw Errors.raise(
          ErrorClass.ERR_RANK, "there is no rank " + rank + " in a group of " + group.size());
    }
    return rank;
  }

  private static int defined(int place) {
    return place < 0 ? Constants.UNDEFINED : place;
  }
}
