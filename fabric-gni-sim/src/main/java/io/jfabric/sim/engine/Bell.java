package io.jfabric.sim.engine;

import org.jspecify.annotations.Nullable;

/** What one thread at a time waits on. A ring with nobody waiting ends the next wait. */
public final class Bell {
  boolean rung;
  @Nullable Strand waiter;

  public Bell() {}

  /** Forgets a ring that nobody has heard. */
  public void silence() {
    rung = false;
  }
}
