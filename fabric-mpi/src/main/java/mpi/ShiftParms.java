package mpi;

/** Whom a rank receives from and sends to in a shift. Any thread may read it. */
public final class ShiftParms {
  private final int source;
  private final int destination;

  ShiftParms(int source, int destination) {
    this.source = source;
    this.destination = destination;
  }

  public int getRankSource() {
    return source;
  }

  public int getRankDest() {
    return destination;
  }
}
