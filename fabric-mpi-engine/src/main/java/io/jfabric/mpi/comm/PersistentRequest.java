package io.jfabric.mpi.comm;

import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Task;
import org.jspecify.annotations.Nullable;

/**
 * A persistent request, which is inactive until it is started and again once it is completed.
 *
 * <p>For one thread at a time. Its buffer may be read and changed only while it is inactive.
 */
public final class PersistentRequest extends RequestState {
  /** Starts the operation once more; null if it is over at once. */
  public interface Starter {
    @Nullable Task start(RequestState request);
  }

  private final Label label;
  private final Starter starter;
  private long bytes;

  public PersistentRequest(Communicator communicator, Label label, Starter starter) {
    super(communicator);
    this.label = label;
    this.starter = starter;
  }

  /** Notes how much data each start names, for a profile. */
  public PersistentRequest carrying(long dataBytes) {
    bytes = dataBytes;
    return this;
  }

  /** Starts the operation ({@code MPI_Start}). */
  public void start() {
    if (isNull()) {
      throw Errors.raise(ErrorClass.ERR_REQUEST, "the request has been freed");
    }
    scope().owner.checkRunning();
    if (isActive()) {
      throw scope()
          .fail(ErrorClass.ERR_REQUEST, label + " is active; complete it before starting it again");
    }
    Engine engine = scope().engine;
    engine.enter("MPI_Start", bytes);
    try {
      activate(starter.start(this));
    } finally {
      engine.exit();
    }
    if (scope().engine.isObserved()) {
      track(label);
    }
  }
}
