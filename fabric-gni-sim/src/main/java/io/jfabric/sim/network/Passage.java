package io.jfabric.sim.network;

/** How a piece of a transfer got through. Reused. */
public final class Passage {
  /** When its last byte has passed the tightest place on its way. */
  public long clearedPicos;

  /** The flight time on top of that. */
  public long latencyPicos;

  public Passage() {}
}
