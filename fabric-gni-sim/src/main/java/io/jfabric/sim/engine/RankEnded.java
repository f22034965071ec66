package io.jfabric.sim.engine;

/** Unwinds the threads of a rank that has exited or been killed. Do not catch it. */
public final class RankEnded extends Error {
  RankEnded(int rank) {
    super("rank " + rank + " has ended", null, false, false);
  }
}
