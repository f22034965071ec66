package mpi;

/** The function of a user's operator. It runs on a thread that is inside an MPI call. */
public abstract class User_function {
  public User_function() {}

  /**
   * Sets {@code inout[i] = in[i] op inout[i]} for so many items, in two arrays of the datatype's
   * element.
   */
  public void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype) {
    throw new MPIException(getClass().getName() + " must override Call");
  }
}
