package mpi;

import io.jfabric.mpi.comm.Groups;
import io.jfabric.mpi.engine.RankMap;
import io.jfabric.mpj.Codes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. Threads may share it. */
public class Group {
  /** A code of MPJ Express's own, which no call takes. */
  public static final int EMPTY = 3;

  private final @Nullable RankMap members;

  Group(@Nullable RankMap members) {
    this.members = members;
  }

  public int Size() {
    return members().size();
  }

  /** The calling process's place, or {@link MPI#UNDEFINED}. */
  public int Rank() {
    return Codes.programRank(Groups.ownRank(members()));
  }

  /** Does nothing: the collector frees a group. */
  public void free() {}

  /** The places in the second group of members of the first, or {@link MPI#UNDEFINED}. */
  public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
    return Arrays.stream(Groups.translateRanks(group1.members(), ranks1, group2.members()))
        .map(Codes::programRank)
        .toArray();
  }

  /** {@link MPI#IDENT}, {@link MPI#SIMILAR} if only the order differs, or {@link MPI#UNEQUAL}. */
  public static int Compare(Group group1, Group group2) {
    return MPI.comparison(Groups.compare(group1.members(), group2.members()));
  }

  /** The first group, then the rest of the second. */
  public static Group Union(Group group1, Group group2) {
    return new Group(Groups.union(group1.members(), group2.members()));
  }

  /** The members of the first group that are in the second. */
  public static Group Intersection(Group group1, Group group2) {
    return new Group(Groups.intersection(group1.members(), group2.members()));
  }

  /** The members of the first group that are not in the second. */
  public static Group Difference(Group group1, Group group2) {
    return new Group(Groups.difference(group1.members(), group2.members()));
  }

  /** The members at these places, in this order. */
  public Group Incl(int[] ranks) {
    return new Group(Groups.include(members(), ranks));
  }

  /** The members at all other places. */
  public Group Excl(int[] ranks) {
    return Difference(this, Incl(ranks));
  }

  /** {@link #Incl} of ranges, each a first rank, a last rank and a stride. */
  public Group Range_incl(int[][] ranges) {
    return new Group(Groups.includeRanges(members(), ranges));
  }

  /** {@link #Excl} of ranges, each a first rank, a last rank and a stride. */
  public Group Range_excl(int[][] ranges) {
    return Difference(this, Range_incl(ranges));
  }

  RankMap members() {
    return Groups.membersOf(members, null);
  }
}
