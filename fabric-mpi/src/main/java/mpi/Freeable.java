package mpi;

/** An MPI object that is released by hand. */
public interface Freeable {
  /** Releases the object. Operations that use it already are not affected. */
  void free() throws MPIException;
}
