package io.jfabric.mpi.topology;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.call.AllOrNone;
import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.call.SparseExchange;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.Topology;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A graph of which each rank knows its own edges. */
public final class DistributedTopology implements Topology {
  /**
   * An edge as it is told to one of its ends: whether it leaves there, the other end, the weight.
   */
  private static final int NOTICE_INTS = 3;

  private final int[] sources;
  private final int[] destinations;
  private final int[] sourceWeights;
  private final int[] destinationWeights;
  private final boolean weighted;

  private DistributedTopology(
      int[] sources,
      int[] sourceWeights,
      int[] destinations,
      int[] destinationWeights,
      boolean weighted) {
    this.sources = sources;
    this.destinations = destinations;
    this.sourceWeights = sourceWeights;
    this.destinationWeights = destinationWeights;
    this.weighted = weighted;
  }

  /** From each rank's own edges. Null weights make the graph unweighted. */
  public static Communicator adjacent(
      Communicator parent,
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destinationWeights) {
    String call = "MPI_Dist_graph_create_adjacent";
    try (var _ = parent.engine.begin(call)) {
      DistributedTopology topology =
          AllOrNone.call(
              parent,
              call,
              () -> {
                int[] from =
                    checkedRanks(parent, sources, parent.required(sources, "sources").length);
                int[] to =
                    checkedRanks(
                        parent, destinations, parent.required(destinations, "destinations").length);
                return new DistributedTopology(
                    from,
                    checkedWeights(parent, sourceWeights, from.length),
                    to,
                    checkedWeights(parent, destinationWeights, to.length),
                    sourceWeights != null || destinationWeights != null);
              });
      return topology.over(parent, call);
    }
  }

  /** From edges that any rank may name. */
  public static Communicator scattered(
      Communicator parent,
      int[] sources,
      int[] degrees,
      int[] destinations,
      int @Nullable [] weights) {
    String call = "MPI_Dist_graph_create";
    try (var _ = parent.engine.begin(call)) {
      Map<Integer, IntStream.Builder> notices =
          AllOrNone.call(
              parent, call, () -> noticesOf(parent, sources, degrees, destinations, weights));
      Map<Integer, int[]> byRank = new TreeMap<>();
      notices.forEach((rank, notice) -> byRank.put(rank, notice.build().toArray()));
      int[] own = SparseExchange.run(parent, call, byRank);
      return new DistributedTopology(
              field(own, 0, 1),
              field(own, 0, 2),
              field(own, 1, 1),
              field(own, 1, 2),
              weights != null)
          .over(parent, call);
    }
  }

  /** Checks edges, and gives what each of their ends is to be told. */
  private static Map<Integer, IntStream.Builder> noticesOf(
      Communicator parent,
      int[] sources,
      int[] degrees,
      int[] destinations,
      int @Nullable [] weights) {
    int[] from = checkedRanks(parent, sources, parent.required(sources, "sources").length);
    parent.entries(degrees, from.length, "degrees");
    int edgeCount = 0;
    for (int i = 0; i < from.length; i++) {
      if (degrees[i] < 0) {
        throw parent.fail(
            ErrorClass.ERR_ARG, "a degree is " + degrees[i] + " but must be 0 or more");
      }
      edgeCount += degrees[i];
    }
    int[] to = checkedRanks(parent, destinations, edgeCount);
    int[] weighing = checkedWeights(parent, weights, edgeCount);
    Map<Integer, IntStream.Builder> notices = new TreeMap<>();
    for (int i = 0, edge = 0; i < from.length; i++) {
      for (int end = edge + degrees[i]; edge < end; edge++) {
        notices
            .computeIfAbsent(from[i], _ -> IntStream.builder())
            .add(1)
            .add(to[edge])
            .add(weighing[edge]);
        notices
            .computeIfAbsent(to[edge], _ -> IntStream.builder())
            .add(0)
            .add(from[i])
            .add(weighing[edge]);
      }
    }
    return notices;
  }

  private static int[] field(int[] notices, int leaves, int field) {
    return IntStream.iterate(0, at -> at < notices.length, at -> at + NOTICE_INTS)
        .filter(at -> notices[at] == leaves)
        .map(at -> notices[at + field])
        .toArray();
  }

  private static int[] checkedRanks(Communicator on, int[] ranks, int count) {
    int[] used = Arrays.copyOf(on.entries(ranks, count, "the array of ranks"), count);
    for (int rank : used) {
      on.checkRank(rank, on.size(), ErrorClass.ERR_RANK);
    }
    return used;
  }

  private static int[] checkedWeights(Communicator on, int @Nullable [] weights, int count) {
    if (weights == null) {
      return IntStream.generate(() -> 1).limit(count).toArray();
    }
    int[] used = Arrays.copyOf(on.entries(weights, count, "the array of weights"), count);
    if (Arrays.stream(used).anyMatch(weight -> weight < 0)) {
      throw on.fail(
          ErrorClass.ERR_ARG, "the weights " + Arrays.toString(used) + " must be 0 or more");
    }
    return used;
  }

  private Communicator over(Communicator parent, String call) {
    Communicator made = requireNonNull(Derivations.create(parent, call, parent.channel.local()));
    made.setTopology(this);
    return made;
  }

  @Override
  public int kind() {
    return Constants.DIST_GRAPH;
  }

  @Override
  public int[] sources() {
    return sources;
  }

  @Override
  public int[] destinations() {
    return destinations;
  }

  public int[] sourceWeights() {
    return sourceWeights;
  }

  public int[] destinationWeights() {
    return destinationWeights;
  }

  public boolean isWeighted() {
    return weighted;
  }
}
