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

  /** Returns the number of members ({@code MPI_Group_size}). */
  public int getSize() throws MPIException {
    return membersOf(this).size();
  }

  /**
   * Returns the caller's rank in this group ({@code MPI_Group_rank}).
   *
   * @return the rank, or {@link MPI#UNDEFINED} if the caller is no member
   */
  public int getRank() throws MPIException {
    return Groups.ownRank(membersOf(this));
  }

  /** Tells whether this group has been freed, and so is {@code MPI_GROUP_NULL}. */
  public boolean isNull() {
    return members == null;
  }

  /**
   * Frees this group, which becomes null unless it is {@link MPI#GROUP_EMPTY} ({@code
   * MPI_Group_free}).
   */
  @Override
  public void free() throws MPIException {
    membersOf(this);
    if (this != MPI.GROUP_EMPTY) {
      members = null;
    }
  }

  /**
   * Finds the ranks that members of one group have in another ({@code MPI_Group_translate_ranks}).
   *
   * @param ranks1 ranks in {@code group1}; {@link MPI#PROC_NULL} translates to itself
   * @return their ranks in {@code group2}, with {@link MPI#UNDEFINED} for each that is no member of
   *     it
   */
  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    return Groups.translateRanks(membersOf(group1), ranks1, membersOf(group2));
  }

  /**
   * Compares two groups ({@code MPI_Group_compare}).
   *
   * @return {@link MPI#IDENT} for the same members in the same order, {@link MPI#SIMILAR} for
   *     another order, and else {@link MPI#UNEQUAL}
   */
  public static int compare(Group group1, Group group2) throws MPIException {
    return Groups.compare(membersOf(group1), membersOf(group2));
  }

  /**
   * Returns the members of the first group, followed by the other members of the second ({@code
   * MPI_Group_union}).
   */
  public static Group union(Group group1, Group group2) throws MPIException {
    return new Group(Groups.union(membersOf(group1), membersOf(group2)));
  }

  /**
   * Returns the members of the first group that are also in the second, in the order of the first
   * ({@code MPI_Group_intersection}).
   */
  public static Group intersection(Group group1, Group group2) throws MPIException {
    return new Group(Groups.intersection(membersOf(group1), membersOf(group2)));
  }

  /**
   * Returns the members of the first group that are not in the second, in the order of the first
   * ({@code MPI_Group_difference}).
   */
  public static Group difference(Group group1, Group group2) throws MPIException {
    return new Group(Groups.difference(membersOf(group1), membersOf(group2)));
  }

  /**
   * Returns a group of the members with these ranks, in the order given ({@code MPI_Group_incl}).
   *
   * @throws MPIException with {@link MPI#ERR_RANK} if a rank is outside this group or named twice
   */
  public Group incl(int[] ranks) throws MPIException {
    return new Group(Groups.include(membersOf(this), ranks));
  }

  /**
   * Returns a group of all members but those with these ranks ({@code MPI_Group_excl}).
   *
   * @throws MPIException with {@link MPI#ERR_RANK} if a rank is outside this group or named twice
   */
  public Group excl(int[] ranks) throws MPIException {
    return difference(this, incl(ranks));
  }

  /**
   * Returns a group of the members in these ranges of ranks, in the order given ({@code
   * MPI_Group_range_incl}).
   *
   * @param ranges each a first rank, a last rank (inclusive) and a stride, which may be negative
   * @throws MPIException with {@link MPI#ERR_RANK} if a rank is outside this group or named twice
   */
  public Group rangeIncl(int[][] ranges) throws MPIException {
    return new Group(Groups.includeRanges(membersOf(this), ranges));
  }

  /**
   * Returns a group of all members but those in these ranges of ranks ({@code
   * MPI_Group_range_excl}).
   *
   * @param ranges each a first rank, a last rank (inclusive) and a stride, which may be negative
   * @throws MPIException with {@link MPI#ERR_RANK} if a rank is outside this group or named twice
   */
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
