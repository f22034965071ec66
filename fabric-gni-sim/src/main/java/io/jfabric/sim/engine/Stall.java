package io.jfabric.sim.engine;

/** Why threads that have not ended will never go on. */
public enum Stall {
  DEADLOCK,
  ENDLESS_POLLING,
  BLOCKED_OUTSIDE
}
