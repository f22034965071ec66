package io.jfabric.testkit.explore;

import java.util.concurrent.Executor;

/** One domain of one life of a rank, as the place where steps are taken. */
final class SteeredDomain {
  final int rank;

  /**
   * Whether MPI has it. MPI tells which calls reveal the order of completions; elsewhere any may.
   */
  boolean adopted;

  boolean killed;
  Executor executor = Runnable::run;

  SteeredDomain(int rank) {
    this.rank = rank;
  }
}
