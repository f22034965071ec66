package io.jfabric.cli.perf;

import io.jfabric.Job;

/** Each rank of the job's first half leads the rank at the same place in the second. */
record Pair(int rank, int other) {
  static Pair of(Job job) {
    return new Pair(job.rank(), (job.rank() + job.size() / 2) % job.size());
  }

  boolean leads() {
    return rank < other;
  }
}
