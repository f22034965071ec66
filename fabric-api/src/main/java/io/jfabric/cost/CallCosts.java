package io.jfabric.cost;

/** A job whose time is modelled. */
public interface CallCosts {
  /** Charges the calling thread for MPI's own part in one call. It never switches threads. */
  void chargeMpiCall();
}
