package mpi;

import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Task;
import org.jspecify.annotations.Nullable;

/**
 * A persistent request, which is inactive until it is started and again once it is completed.
 *
 * <p>For one thread at a time. Its buffer may be read and changed only while it is inactive.
 */
public final class Prequest extends Request {
  /** Starts the operation once more; null if it is over at once. */
  interface Starter {
    @Nullable Task start(Request request) throws MPIException;
  }

  private final Label label;
  private final Starter starter;

  Prequest(Communicator communicator, Label label, Starter starter) {
    super(communicator);
    this.label = label;
    this.starter = starter;
  }

  /** Starts the operation ({@code MPI_Start}). */
  public void start() throws MPIException {
    if (isNull()) {
      throw Errors.raise(MPI.ERR_REQUEST, "the request has been freed");
    }
    scope().owner.checkRunning();
    if (isActive()) {
      throw scope()
          .fail(MPI.ERR_REQUEST, label + " is active; complete it before starting it again");
    }
    activate(starter.start(this));
    if (scope().engine.isObserved()) {
      track(label);
    }
  }

  /** Starts each in turn. */
  public static void startAll(Prequest[] requests) throws MPIException {
    for (Prequest request : Errors.required(requests, "requests")) {
      Errors.required(request, "a request").start();
    }
  }
}
