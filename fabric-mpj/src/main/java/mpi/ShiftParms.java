package mpi;

/** A rank's partners in a shift; {@link MPI#PROC_NULL} beyond an edge. */
public class ShiftParms {
  /** The rank to receive from. */
  public int rank_source;

  /** The rank to send to. */
  public int rank_dest;

  ShiftParms(int rank_source, int rank_dest) {
    this.rank_source = rank_source;
    this.rank_dest = rank_dest;
  }
}
