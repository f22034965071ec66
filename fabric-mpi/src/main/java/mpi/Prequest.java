package mpi;

import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.PersistentRequest;

/**
 * A persistent request, which is inactive until it is started and again once it is completed.
 *
 * <p>For one thread at a time. Its buffer may be read and changed only while it is inactive.
 */
public final class Prequest extends Request {
  private final PersistentRequest state;

  Prequest(PersistentRequest state) {
    super(state);
    this.state = state;
  }

  /**
   * Starts this request's operation once more ({@code MPI_Start}).
   *
   * @throws MPIException with {@link MPI#ERR_REQUEST} if the request is still active, or has been
   *     freed
   */
  public void start() throws MPIException {
    state.start();
  }

  /**
   * Starts the operations of several inactive requests, in the array's order ({@code
   * MPI_Startall}).
   */
  public static void startAll(Prequest[] requests) throws MPIException {
    for (Prequest request : Errors.required(requests, "requests")) {
      Errors.required(request, "a request").start();
    }
  }
}
