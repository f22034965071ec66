package io.jfabric.sim.run;

import io.jfabric.sim.Simulation.RankMain;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The ranks of one job of a run. The simulation numbers those of a spawned job on from all earlier
 * ones, and puts them on their parent's node.
 */
final class JobRanks {
  private static final int PLACED = -1;

  final int first;
  final int size;
  final RankMain main;
  final Barrier barrier;
  private final Placement placement;
  private final int node;
  private final Runnable onEnd;
  private int atWork;

  private JobRanks(World world, int first, int size, int node, RankMain main, Runnable onEnd) {
    this.first = first;
    this.size = size;
    this.node = node;
    this.main = main;
    this.onEnd = onEnd;
    placement = world.placement;
    barrier = new Barrier(world);
    atWork = size;
  }

  static JobRanks initial(World world, RankMain main) {
    return new JobRanks(world, 0, world.ranks(), PLACED, main, () -> {});
  }

  static JobRanks spawned(
      World world, int first, int size, int node, RankMain main, Runnable onEnd) {
    return new JobRanks(world, first, size, node, main, () -> world.lifecycle.runErrand(onEnd));
  }

  int nodeOf(int rank) {
    return node == PLACED ? placement.nodeOf(rank) : node;
  }

  List<Integer> neighboursOf(int rank) {
    return node == PLACED
        ? placement.neighboursOf(rank)
        : IntStream.range(0, size).boxed().toList();
  }

  int checked(int rank) {
    if (rank < 0 || rank >= size) {
      throw new IllegalArgumentException(
          "there is no rank " + rank + ": this simulation has ranks 0 to " + (size - 1));
    }
    return rank;
  }

  void rankExited() {
    if (--atWork == 0) {
      onEnd.run();
    }
  }
}
