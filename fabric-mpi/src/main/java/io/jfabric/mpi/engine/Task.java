package io.jfabric.mpi.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Formattable;
import java.util.Formatter;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Work that a request stands for. It is done once, and may then be recycled. */
public abstract class Task implements BooleanSupplier, Formattable {
  private static final VarHandle DONE = doneHandle();

  protected final Engine engine;

  @SuppressWarnings("UnusedVariable") // Read through DONE.
  private boolean done;

  /** The task's place among those that {@link LostPeers} tells, or -1. */
  int watcherIndex = -1;

  private boolean abandoned;
  private @Nullable Failure failure;

  protected Task(Engine engine) {
    this.engine = engine;
  }

  /** Whether the task is done. Pairs with the release in {@link #finish}. */
  @Override
  public final boolean getAsBoolean() {
    return (boolean) DONE.getAcquire(this);
  }

  /** The first thing that went wrong, if any did. */
  public final @Nullable Failure failure() {
    return failure;
  }

  /** Hands over the data of a task that is done, and gives the first thing that went wrong. */
  public final @Nullable Failure outcome() {
    if (failure == null && !storeResults()) {
      failure = Failure.unreachableBuffer();
    }
    if (failure != null) {
      engine.unclaimed().reported(failure);
    }
    return failure;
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
  protected final void reportIfAbandoned() {
    if (abandoned) {
      Failure cause = failure == null && !storeResults() ? Failure.unreachableBuffer() : failure;
      if (cause != null) {
        engine.unclaimed().add(cause.in(name()));
      }
    }
  }

  /** Called under the guard for a task that {@link LostPeers#watch}es. */
  protected void cancelReceivesFromLostPeers() {}

  /** The bytes of a file that a finished task has read or written. */
  public long transferredBytes() {
    return 0;
  }

  /** Runs the progress loop until the task is done. */
  public final void await() {
    if (!getAsBoolean()) {
      engine.progress().await(this, label());
    }
  }

  /** Says that nobody will ask for the result, so that the task recycles itself. */
  public final void abandon() {
    engine.guard().lock();
    try {
      abandoned = true;
      if (getAsBoolean()) {
        recycle();
      }
    } finally {
      engine.guard().unlock();
    }
  }

  /** Lets go of a finished task's buffers. The task is not used again. */
  public abstract void recycle();

  /** The task in MPI's terms. */
  public abstract Label name();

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

  protected final void rearm() {
    done = false;
    abandoned = false;
    failure = null;
  }

  /** Marks the task done. Call it under the guard, and touch the task no more. */
  protected final void finish() {
    if (watcherIndex >= 0) {
      engine.lostPeers().unwatch(this);
    }
    boolean recycles = abandoned;
    DONE.setRelease(this, true);
    if (recycles) {
      recycle();
    }
  }

  /** Names a post without a label in the endpoint's reports. */
  @Override
  public final void formatTo(Formatter formatter, int flags, int width, int precision) {
    formatter.format("%s", name());
  }

  @Override
  public final String toString() {
    return name().toString();
  }

  private static VarHandle doneHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(Task.class, "done", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Task.done is missing", e);
    }
  }
}
