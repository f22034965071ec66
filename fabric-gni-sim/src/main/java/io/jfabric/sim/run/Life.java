package io.jfabric.sim.run;

import io.jfabric.sim.engine.RankProcess;
import io.jfabric.sim.nic.Host;

/** A rank from its start or restart on: the engine's side of it, and the NIC's. */
record Life(RankProcess process, Host host, int restarts) {
  int rank() {
    return process.rank();
  }
}
