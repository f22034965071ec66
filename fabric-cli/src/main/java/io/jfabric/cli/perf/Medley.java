package io.jfabric.cli.perf;

import java.util.List;

/**
 * Workloads of several sizes, a round of each in turn. Warmed up together, none of them takes a
 * path that makes the compiler throw away the others' code.
 */
record Medley(List<Workload> parts) implements Workload {
  @Override
  public void prepare(int phase) {
    parts.forEach(part -> part.prepare(phase));
  }

  @Override
  public void round() throws InterruptedException {
    for (Workload part : parts) {
      part.round();
    }
  }

  @Override
  public void drain() throws InterruptedException {
    for (Workload part : parts) {
      part.drain();
    }
  }

  @Override
  public void check(int phase) throws InterruptedException {
    for (Workload part : parts) {
      part.check(phase);
    }
  }
}
