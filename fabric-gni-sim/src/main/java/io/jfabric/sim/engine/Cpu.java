package io.jfabric.sim.engine;

/**
 * The clock of one thread, which runs ahead of the engine's by the processor time that it has spent
 * since it last blocked. What it sends is scheduled at its own time, and what it receives has
 * arrived by the engine's, so running ahead needs no switch of threads.
 */
public final class Cpu {
  long picos;

  public Cpu() {}
}
