package io.jfabric.sim.engine;

import org.jspecify.annotations.Nullable;

/** What one thread at a time waits on. A ring with nobody waiting ends the next wait. */
public final class Bell {
  boolean rung;
  private @Nullable Strand lastWaiter;
  private boolean awaited;

  public Bell() {}

  /** Forgets a ring that nobody has heard. */
  public void silence() {
    rung = false;
  }

  @Nullable Strand waiter() {
    return awaited ? lastWaiter : null;
  }

  /** Stores no reference if the same thread waits again, which spares the collector's barrier. */
  void beginWait(Strand waiter) {
    if (lastWaiter != waiter) {
      lastWaiter = waiter;
    }
    awaited = true;
  }

  void endWait() {
    awaited = false;
  }
}
