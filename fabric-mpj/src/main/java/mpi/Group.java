package mpi;

import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.Errors;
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

  /** Returns the number of members ({@code MPI_Group_size}). */
  public int Size() {
    return members().size();
  }

  /**
   * Returns the caller's rank in this group ({@code MPI_Group_rank}).
   *
   * @return the rank, or {@link MPI#UNDEFINED} if the caller is no member
   */
  public int Rank() {
    return Codes.programRank(Groups.ownRank(members()));
  }

  /** Does nothing, since the garbage collector frees a group ({@code MPI_Group_free}). */
  public void free() {}

  /**
   * Finds the ranks that members of one group have in another ({@code MPI_Group_translate_ranks}).
   *
   * @param ranks1 ranks in {@code group1}
   * @return their ranks in {@code group2}, with {@link MPI#UNDEFINED} for each that is no member of
   *     it
   */
  public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
    int[] ranks =
        Arrays.stream(Errors.required(ranks1, "ranks1"))
            .map(rank -> rank == MPI.PROC_NULL ? Constants.PROC_NULL : rank)
            .toArray();
    return Arrays.stream(Groups.translateRanks(group1.members(), ranks, group2.members()))
        .map(Codes::programRank)
        .toArray();
  }

  /**
   * Compares two groups ({@code MPI_Group_compare}).
   *
   * @return {@link MPI#IDENT} for the same members in the same order, {@link MPI#SIMILAR} for
   *     another order, and else {@link MPI#UNEQUAL}
   */
  public static int Compare(Group group1, Group group2) {
    return MPI.comparison(Groups.compare(group1.members(), group2.members()));
  }

  /**
   * Returns the members of the first group, followed by the other members of the second ({@code
   * MPI_Group_union}).
   */
  public static Group Union(Group group1, Group group2) {
    return new Group(Groups.union(group1.members(), group2.members()));
  }

  /**
   * Returns the members of the first group that are also in the second, in the order of the first
   * ({@code MPI_Group_intersection}).
   */
  public static Group Intersection(Group group1, Group group2) {
    return new Group(Groups.intersection(group1.members(), group2.members()));
  }

  /**
   * Returns the members of the first group that are not in the second, in the order of the first
   * ({@code MPI_Group_difference}).
   */
  public static Group Difference(Group group1, Group group2) {
    return new Group(Groups.difference(group1.members(), group2.members()));
  }

  /**
   * Returns a group of the members with these ranks, in the order given ({@code MPI_Group_incl}).
   *
   * @throws MPIException with {@code ERR_RANK} if a rank is outside this group or named twice
   */
  public Group Incl(int[] ranks) {
    return new Group(Groups.include(members(), ranks));
  }

  /**
   * Returns a group of all members but those with these ranks ({@code MPI_Group_excl}).
   *
   * @throws MPIException with {@code ERR_RANK} if a rank is outside this group or named twice
   */
  public Group Excl(int[] ranks) {
    return Difference(this, Incl(ranks));
  }

  /**
   * Returns a group of the members in these ranges of ranks, in the order given ({@code
   * MPI_Group_range_incl}).
   *
   * @param ranges each a first rank, a last rank (inclusive) and a stride, which may be negative
   * @throws MPIException with {@code ERR_RANK} if a rank is outside this group or named twice
   */
  public Group Range_incl(int[][] ranges) {
    return new Group(Groups.includeRanges(members(), ranges));
  }

  /**
   * Returns a group of all members but those in these ranges of ranks ({@code
   * MPI_Group_range_excl}).
   *
   * @param ranges each a first rank, a last rank (inclusive) and a stride, which may be negative
   * @throws MPIException with {@code ERR_RANK} if a rank is outside this group or named twice
   */
  public Group Range_excl(int[][] ranges) {
    return Difference(this, Range_incl(ranges));
  }

  RankMap members() {
    return Groups.membersOf(members, null);
  }
}
