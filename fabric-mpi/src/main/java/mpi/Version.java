package mpi;

/** A version of the MPI standard. Any thread may read it. */
public final class Version {
  private final int version;
  private final int subVersion;

  Version(int version, int subVersion) {
    this.version = version;
    this.subVersion = subVersion;
  }

  /** Returns the major number: the 3 of MPI 3.1 ({@code MPI_VERSION}). */
  public int getVersion() {
    return version;
  }

  /** Returns the minor number: the 1 of MPI 3.1 ({@code MPI_SUBVERSION}). */
  public int getSubVersion() {
    return subVersion;
  }
}
