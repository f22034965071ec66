package io.jfabric.internal;

import io.jfabric.InPlaceCompletion;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The one {@link InPlaceCompletion}. The core changes it under the domain's lock. */
public final class InPlaceEntry extends CompletionEntry implements InPlaceCompletion {
  /** The id of the pending operation in its endpoint; 0 for work of the application's own. */
  public long operationId;

  /** Whether its operation ends as soon as its endpoint closes, and does not linger. */
  public final boolean ofBlockingCall;

  public boolean isReceive;
  public @Nullable Object label;

  /** Wakes the thread that waits for this entry. */
  public @Nullable Runnable waiter;

  // Fences round a plain field, since a VarHandle is slow until its caller has been compiled.
  private boolean pending;

  public InPlaceEntry() {
    this(false);
  }

  private InPlaceEntry(boolean ofBlockingCall) {
    this.ofBlockingCall = ofBlockingCall;
  }

  public static InPlaceEntry ofBlockingCall() {
    return new InPlaceEntry(true);
  }

  /** Throws unless the entry is free for another operation. */
  public void checkDone() {
    if (pending) {
      throw new IllegalStateException(
          "this entry's previous operation has not ended; wait for it, or post with another entry");
    }
  }

  public void begin(long operationId, boolean isReceive) {
    this.operationId = operationId;
    this.isReceive = isReceive;
    pending = true;
  }

  /** Publishes the filled entry. Pairs with the acquire in {@link #isDone}. */
  public void finish() {
    Runnable waiting = waiter;
    VarHandle.releaseFence();
    pending = false;
    if (waiting != null) {
      waiting.run();
    }
  }

  @Override
  public boolean isDone() {
    boolean done = !pending;
    VarHandle.acquireFence();
    return done;
  }

  @Override
  public InPlaceCompletion label(@Nullable Object label) {
    if (this.label != label) {
      this.label = label;
    }
    return this;
  }

  @Override
  public String toString() {
    return isDone() ? super.toString() : "pending" + (label == null ? "" : " " + label);
  }
}
