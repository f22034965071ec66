package mpi;

/** What an error does: one of the {@code MPI.ERRORS_} constants. Any thread may read it. */
public final class Errhandler {
  private final String name;

  Errhandler(String name) {
    this.name = name;
  }

  @Override
  public String toString() {
    return name;
  }
}
