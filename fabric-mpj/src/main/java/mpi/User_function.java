package mpi;

/** The function of a user's operator. It runs on a thread that is inside an MPI call. */
public abstract class User_function {
  /** Creates a function, to be given to {@link Op#Op(User_function, boolean)}. */
  public User_function() {}

  /**
   * Sets {@code inoutvec[i] = invec[i] op inoutvec[i]} for {@code count} items ({@code
   * MPI_User_function}). Both are arrays of the datatype's element. A subclass must override this
   * method. It gets all the items of a reduction in one call, up to 256 MiB, except in {@link
   * Intracomm#Reduce_scatter}.
   *
   * @param inoffset the index in {@code invec} at which the items start
   * @param inoutoffset the index in {@code inoutvec} at which the items start
   */
  public void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype) {
    throw new MPIException(getClass().getName() + " must override Call");
  }
}
