package mpi;

import io.jfabric.mpi.comm.Groups;
import io.jfabric.mpi.engine.RankMap;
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
    return Groups.ownRank(membersOf(this));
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
    return Groups.translateRanks(membersOf(group1), ranks1, membersOf(group2));
  }

  /** {@link MPI#IDENT}, {@link MPI#SIMILAR} if only the order differs, or {@link MPI#UNEQUAL}. */
  public static int compare(Group group1, Group group2) throws MPIException {
    return Groups.compare(membersOf(group1), membersOf(group2));
  }

  /** The first group, then the rest of the second. */
  public static Group union(Group group1, Group group2) throws MPIException {
    return new Group(Groups.union(membersOf(group1), membersOf(group2)));
  }

  /** The members of the first group that are in the second. */
  public static Group intersection(Group group1, Group group2) throws MPIException {
    return new Group(Groups.intersection(membersOf(group1), membersOf(group2)));
  }

  /** The members of the first group that are not in the second. */
  public static Group difference(Group group1, Group group2) throws MPIException {
    return new Group(Groups.difference(membersOf(group1), membersOf(group2)));
  }

  /** The members at these places, in this order. */
  public Group incl(int[] ranks) throws MPIException {
    return new Group(Groups.include(membersOf(this), ranks));
  }

  /** The members at all other places. */
  public Group excl(int[] ranks) throws MPIException {
    return difference(this, incl(ranks));
  }

  /** {@link #incl} of ranges, each a first rank, a last rank and a stride. */
  public Group rangeIncl(int[][] ranges) throws MPIException {
    return new Group(Groups.includeRanges(membersOf(this), ranges));
  }

  /** {@link #excl} of ranges, each a first rank, a last rank and a stride. */
  public Group rangeExcl(int[][] ranges) throws MPIException {
    return difference(this, rangeIncl(ranges));
  }

  static RankMap membersOf(@Nullable Group group) {
    return Groups.membersOf(stateOf(group), null);
  }

  /** The engine's form of an argument, which is null for a group that is null or freed. */
  static @Nullable RankMap stateOf(@Nullable Group group) {
    return group == null ? null : group.members;
  }
}
