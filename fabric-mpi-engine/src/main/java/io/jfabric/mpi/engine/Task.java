package io.jfabric.mpi.engine;

import io.jfabric.InPlaceCompletion;
import org.jspecify.annotations.Nullable;

/** Work that a request stands for. It is done once, and may then be recycled. */
public abstract class Task {
  protected final Engine engine;

  /** Whether {@link LostPeers} has it in its list. */
  boolean listed;

  private boolean abandoned;
  private @Nullable Failure failure;

  protected Task(Engine engine) {
    this.engine = engine;
  }

  /** Any thread may ask. Asking makes no progress. */
  public abstract boolean isDone();

  /** An entry that is done once the task is, for one thread to wait for. */
  abstract InPlaceCompletion entry();

  /** Says that nobody will ask for the result, so that the task recycles itself. */
  public abstract void abandon();

  /** Lets go of a finished task's buffers. The task is not used again. */
  public abstract void recycle();

  /** The task in MPI's terms. */
  public abstract Label name();

  /** The first thing that went wrong, if any did. */
  public @Nullable Failure failure() {
    return failure;
  }

  /** Hands over the data of a task that is done, and gives the first thing that went wrong. */
  public final @Nullable Failure outcome() {
    if (failure() == null && !storeResults()) {
      failure = Failure.unreachableBuffer();
    }
    if (failure != null) {
      engine.unclaimed().reported(failure);
    }
    return failure;
  }

  /** The bytes of a file that a finished task has read or written. */
  public long transferredBytes() {
    return 0;
  }

  /**
   * Stores the results that are still staged, which a confined buffer allows only its own thread.
   *
   * @return whether none is left
   */
  protected boolean storeResults() {
    return true;
  }

  /** Passes on the failure of a task that is being recycled with nobody to ask for it. */
  public final void reportIfAbandoned() {
    if (abandoned) {
      Failure cause = failure() == null && !storeResults() ? Failure.unreachableBuffer() : failure;
      if (cause != null) {
        engine.unclaimed().add(cause.in(name()));
      }
    }
  }

  /** Whether the loss of a peer could end it. Asked under the guard. */
  protected boolean watchesPeers() {
    return false;
  }

  /** Called under the guard for a task that {@link #watchesPeers}. */
  protected void cancelIfPeerIsLost() {}

  /** Makes progress until the task is done. */
  public final void await() {
    if (!isDone()) {
      engine.progress().await(this, label());
    }
  }

  /**
   * What the fabric shows for the task: a lasting name if a tool watches, else what costs nothing.
   */
  public final Object label() {
    return engine.isObserved() ? name() : this;
  }

  public final void fail(Failure cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  final boolean isAbandoned() {
    return abandoned;
  }

  final void setAbandoned() {
    abandoned = true;
  }

  /** Makes the task as new. */
  protected void rearm() {
    abandoned = false;
    failure = null;
  }

  @Override
  public final String toString() {
    return name().toString();
  }
}
