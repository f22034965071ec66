package io.jfabric.sim.run;

import io.jfabric.sim.machine.MachineSpec;
import io.jfabric.sim.network.Network;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Which node each rank is on. Consecutive ranks fill one node after another. */
final class Placement {
  /** How many times the job a machine with no fixed size is, for scattered nodes. */
  private static final long SPREAD = 4;

  final MachineSpec machine;
  final int ranks;
  private final int ranksPerNode;

  /** Empty for 0, 1, 2 and so on. */
  private final List<Integer> nodes;

  private Placement(MachineSpec machine, int ranks, int ranksPerNode, List<Integer> nodes) {
    this.machine = machine;
    this.ranks = ranks;
    this.ranksPerNode = ranksPerNode;
    this.nodes = nodes;
  }

  static Placement inOrder(MachineSpec machine, int ranks, int ranksPerNode) {
    int needed = Math.ceilDiv(ranks, ranksPerNode);
    if (needed > machine.maxNodes()) {
      throw new IllegalArgumentException(
          describe(ranks, ranksPerNode)
              + ", but "
              + machine
              + " has "
              + machine.maxNodes()
              + ": use fewer ranks, more ranks per node or a larger machine");
    }
    return new Placement(machine.fittedTo(needed), ranks, ranksPerNode, List.of());
  }

  static Placement on(MachineSpec machine, int ranks, int ranksPerNode, List<Integer> nodes) {
    Set<Integer> seen = new HashSet<>();
    for (int node : nodes) {
      if (node < 0 || node >= machine.maxNodes()) {
        throw new IllegalArgumentException(
            "there is no node "
                + node
                + ": "
                + machine
                + " has nodes 0 to "
                + (machine.maxNodes() - 1));
      }
      if (!seen.add(node)) {
        throw new IllegalArgumentException(
            "node " + node + " is named twice: name it once, and raise the ranks per node");
      }
    }
    if (Math.ceilDiv(ranks, ranksPerNode) > nodes.size()) {
      throw new IllegalArgumentException(
          describe(ranks, ranksPerNode)
              + ", but the choice of nodes has "
              + nodes.size()
              + ": name more nodes, or raise the ranks per node");
    }
    return new Placement(machine.fittedTo(Collections.max(nodes) + 1), ranks, ranksPerNode, nodes);
  }

  /** Random nodes in ascending order, as a batch system gives them on a busy machine. */
  static Placement scattered(MachineSpec machine, int ranks, int ranksPerNode, long seed) {
    var _ = inOrder(machine, ranks, ranksPerNode); // Checks that they fit.
    int needed = Math.ceilDiv(ranks, ranksPerNode);
    MachineSpec whole = machine.fittedTo((int) Math.min(machine.maxNodes(), SPREAD * needed));
    List<Integer> nodes =
        new SplittableRandom(seed)
            .ints(0, whole.maxNodes())
            .distinct()
            .limit(needed)
            .sorted()
            .boxed()
            .toList();
    return on(whole, ranks, ranksPerNode, nodes);
  }

  static Placement farthest(MachineSpec machine, int ranks, int ranksPerNode) {
    MachineSpec fitted = inOrder(machine, 2, 1).machine;
    int far = new Network(fitted, new SplittableRandom(0)).farthestNode();
    return on(fitted, ranks, ranksPerNode, List.of(0, far));
  }

  int nodeOf(int rank) {
    int place = checked(rank) / ranksPerNode;
    return nodes.isEmpty() ? place : nodes.get(place);
  }

  List<Integer> neighboursOf(int rank) {
    int first = rank - rank % ranksPerNode;
    return IntStream.range(first, Math.min(ranks, first + ranksPerNode)).boxed().toList();
  }

  int checked(int rank) {
    if (rank < 0 || rank >= ranks) {
      throw new IllegalArgumentException(
          "there is no rank " + rank + ": this simulation has ranks 0 to " + (ranks - 1));
    }
    return rank;
  }

  private static String describe(int ranks, int ranksPerNode) {
    return ranks
        + " ranks at "
        + ranksPerNode
        + " a node need "
        + Math.ceilDiv(ranks, ranksPerNode)
        + " nodes";
  }
}
