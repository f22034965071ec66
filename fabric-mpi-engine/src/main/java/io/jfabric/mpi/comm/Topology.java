package io.jfabric.mpi.comm;

/** A rank's place among its neighbours. Immutable; nobody changes the arrays. */
public interface Topology {
  /** {@link Constants#CART}, {@link Constants#GRAPH} or {@link Constants#DIST_GRAPH}. */
  int kind();

  /**
   * Whom neighbourhood collectives receive from, in order; {@link Constants#PROC_NULL} for nobody.
   */
  int[] sources();

  /** Whom they send to. */
  default int[] destinations() {
    return sources();
  }
}
