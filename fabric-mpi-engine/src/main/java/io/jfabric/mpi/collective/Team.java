package io.jfabric.mpi.collective;

import io.jfabric.mpi.engine.RankMap;

/** The processes that an algorithm runs among, and the caller's place there, or -1. */
public record Team(RankMap ranks, int me) {
  public int size() {
    return ranks.size();
  }
}
