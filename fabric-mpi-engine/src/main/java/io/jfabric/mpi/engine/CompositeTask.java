package io.jfabric.mpi.engine;

import io.jfabric.InPlaceCompletion;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A task of several operations, which says itself when it is done. */
public abstract class CompositeTask extends Task {
  // Fences round a plain field, since a VarHandle is slow until its caller has been compiled.
  private boolean done;

  /** Pending only from when a thread waits for the task. */
  private @Nullable InPlaceCompletion entry;

  protected CompositeTask(Engine engine) {
    super(engine);
  }

  /** Pairs with the release in {@link #finish}. */
  @Override
  public final boolean isDone() {
    boolean result = done;
    VarHandle.acquireFence();
    return result;
  }

  @Override
  final InPlaceCompletion entry() {
    engine.guard().lock();
    try {
      if (entry == null) {
        entry = InPlaceCompletion.create();
      }
      if (!done && entry.isDone()) {
        engine.posts().begin(entry.label(label()));
      }
      return entry;
    } finally {
      engine.guard().unlock();
    }
  }

  @Override
  public final void abandon() {
    engine.guard().lock();
    try {
      setAbandoned();
      if (done) {
        recycle();
      }
    } finally {
      engine.guard().unlock();
    }
  }

  @Override
  protected final void rearm() {
    super.rearm();
    done = false;
  }

  /** Marks the task done. Call it under the guard, and touch the task no more. */
  protected final void finish() {
    boolean recycles = isAbandoned();
    InPlaceCompletion awaited = entry == null || entry.isDone() ? null : entry;
    VarHandle.releaseFence();
    done = true;
    if (awaited != null) {
      engine.posts().complete(awaited);
    }
    if (recycles) {
      recycle();
    }
  }
}
