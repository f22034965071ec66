package mpi;

/** Whom a rank receives from and sends to in a shift. Any thread may read it. */
public final class ShiftParms {
  private final int source;
  private final int destination;

  ShiftParms(int source, int destination) {
    this.source = source;
    this.destination = destination;
  }

  /** Returns the rank to receive from, or {@link MPI#PROC_NULL} beyond an edge of the grid. */
  public int getRankSource() {
    return source;
  }

  /** Returns the rank to send to, or {@link MPI#PROC_NULL} beyond an edge of the grid. */
  public int getRankDest() {
    return destination;
  }
}
