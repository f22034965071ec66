package mpi;

import io.jfabric.mpi.engine.RankMap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. Threads may share it until it is freed. */
public final class Group implements Freeable {
  private @Nullable RankMap members;

  Group(RankMap members) {
    this.members = members;
  }

  public int getSize() throws MPIException {
    return membersOf(this).size();
  }

  /** The calling process's place, or {@link MPI#UNDEFINED}. */
  public int getRank() throws MPIException {
    return defined(membersOf(this).rankOf(LocalRank.current().engine.worldRank()));
  }

  public boolean isNull() {
    return members == null;
  }

  /** Makes the group null, unless it is {@link MPI#GROUP_EMPTY}. */
  @Override
  public void free() throws MPIException {
    membersOf(this);
    if (this != MPI.GROUP_EMPTY) {
      members = null;
    }
  }

  /** The places in the second group of members of the first, or {@link MPI#UNDEFINED}. */
  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    RankMap from = membersOf(group1);
    IntUnaryOperator places = membersOf(group2).index();
    int[] ranks2 = Errors.required(ranks1, "ranks1").clone();
    for (int i = 0; i < ranks2.length; i++) {
      if (ranks2[i] != MPI.PROC_NULL) {
        ranks2[i] = defined(places.applyAsInt(from.worldRank(checked(ranks2[i], from))));
      }
    }
    return ranks2;
  }

  /** {@link MPI#IDENT}, {@link MPI#SIMILAR} if only the order differs, or {@link MPI#UNEQUAL}. */
  public static int compare(Group group1, Group group2) throws MPIException {
    return compare(membersOf(group1), membersOf(group2));
  }

  /** The first group, then the rest of the second. */
  public static Group union(Group group1, Group group2) throws MPIException {
    return new Group(
        membersOf(group1).followedBy(select(membersOf(group2), membersOf(group1), false)));
  }

  /** The members of the first group that are in the second. */
  public static Group intersection(Group group1, Group group2) throws MPIException {
    return new Group(select(membersOf(group1), membersOf(group2), true));
  }

  /** The members of the first group that are not in the second. */
  public static Group difference(Group group1, Group group2) throws MPIException {
    return new Group(select(membersOf(group1), membersOf(group2), false));
  }

  /** The members at these places, in this order. */
  public Group incl(int[] ranks) throws MPIException {
    RankMap all = membersOf(this);
    BitSet seen = new BitSet();
    for (int rank : Errors.required(ranks, "ranks")) {
      if (seen.get(checked(rank, all))) {
        throw Errors.raise(MPI.ERR_RANK, "rank " + rank + " is named twice");
      }
      seen.set(rank);
    }
    return new Group(RankMap.of(Arrays.stream(ranks).map(all::worldRank).toArray()));
  }

  /** The members at all other places. */
  public Group excl(int[] ranks) throws MPIException {
    return difference(this, incl(ranks));
  }

  /** {@link #incl} of ranges, each a first rank, a last rank and a stride. */
  public Group rangeIncl(int[][] ranges) throws MPIException {
    RankMap all = membersOf(this);
    IntStream.Builder ranks = IntStream.builder();
    for (int[] range : Errors.required(ranges, "ranges")) {
      if (range == null
          || range.length < 3
          || range[2] == 0
          || ((long) range[1] - range[0]) * range[2] < 0) {
        throw Errors.raise(
            MPI.ERR_ARG,
            Arrays.toString(range) + " is no first rank, last rank and stride that leads there");
      }
      for (long turn = 0; turn <= ((long) range[1] - range[0]) / range[2]; turn++) {
        ranks.add(checked((int) (range[0] + turn * range[2]), all));
      }
    }
    return incl(ranks.build().toArray());
  }

  /** {@link #excl} of ranges, each a first rank, a last rank and a stride. */
  public Group rangeExcl(int[][] ranges) throws MPIException {
    return difference(this, rangeIncl(ranges));
  }

  static RankMap membersOf(@Nullable Group group) throws MPIException {
    return membersOf(group, null);
  }

  static RankMap membersOf(@Nullable Group group, @Nullable ErrorScope scope) throws MPIException {
    if (group == null || group.members == null) {
      String message = "the group is null or has been freed";
      throw scope == null
          ? Errors.raise(MPI.ERR_GROUP, message)
          : scope.fail(MPI.ERR_GROUP, message);
    }
    return group.members;
  }

  /** The ranks that a group's members have in a communicator, to which they must all belong. */
  static int[] ranksIn(@Nullable Group group, RankMap whole, ErrorScope scope) throws MPIException {
    int[] ranks = membersOf(group, scope).worldRanks().map(whole.index()).toArray();
    if (Arrays.stream(ranks).anyMatch(rank -> rank < 0)) {
      throw scope.fail(MPI.ERR_GROUP, "the group has members that are not in " + scope);
    }
    return ranks;
  }

  static int compare(RankMap first, RankMap second) {
    if (first.equals(second)) {
      return MPI.IDENT;
    }
    return first.size() == second.size() && select(first, second, false).size() == 0
        ? MPI.SIMILAR
        : MPI.UNEQUAL;
  }

  private static RankMap select(RankMap from, RankMap other, boolean shared) {
    IntUnaryOperator places = other.index();
    return RankMap.of(
        from.worldRanks().filter(member -> (places.applyAsInt(member) >= 0) == shared).toArray());
  }

  private static int checked(int rank, RankMap group) throws MPIException {
    if (rank < 0 || rank >= group.size()) {
      throw Errors.raise(
          MPI.ERR_RANK, "there is no rank " + rank + " in a group of " + group.size());
    }
    return rank;
  }

  private static int defined(int place) {
    return place < 0 ? MPI.UNDEFINED : place;
  }
}
