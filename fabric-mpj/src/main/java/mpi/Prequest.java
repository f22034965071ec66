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

  /** Starts the operation, on what its buffer holds now. */
  public void Start() {
    state.start();
  }

  /** Starts each in turn. */
  public static void Startall(Prequest[] array_of_request) {
    for (Prequest request : array_of_request) {
      request.Start();
    }
  }
}
