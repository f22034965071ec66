package mpi;

import io.jfabric.mpi.comm.PersistentRequest;
import org.jspecify.annotations.Nullable;

/** A persistent request, which is inactive until it is started and again once it is completed. */
public class Prequest extends Request {
  private final PersistentRequest state;

  Prequest(PersistentRequest state, @Nullable Datatype received) {
    super(state, received);
    this.state = state;
  }

  /**
   * Starts this request's operation once more, on what its buffer holds now ({@code MPI_Start}).
   *
   * @throws MPIException with {@code ERR_REQUEST} if the request is still active
   */
  public void Start() {
    state.start();
  }

  /**
   * Starts the operations of several inactive requests, in the array's order ({@code
   * MPI_Startall}).
   */
  public static void Startall(Prequest[] array_of_request) {
    for (Prequest request : array_of_request) {
      request.Start();
    }
  }
}
