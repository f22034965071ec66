package mpi;

/**
 * An MPI object that is released by hand, on a thread that the rank's thread level lets call MPI.
 */
public interface Freeable {
  /** Releases the object. Operations that use it already are not affected. */
  void free() throws MPIException;
}
