package io.jfabric.sim.engine;

/** How time-outs pass for threads that the simulation does not schedule. */
public enum Timekeeping {
  /** By the real clock, while the machine runs as fast as it can. */
  REAL,
  /** By the virtual clock, which follows the real one while nothing else moves it. */
  MANY_THREADS,
  /** By the virtual clock, which jumps: there is no other thread to wait for. */
  ONE_THREAD
}
