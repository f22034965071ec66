package io.jfabric.mpi.topology;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.Topology;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A graph that every rank knows in full. */
public final class GraphTopology implements Topology {
  private final int[] index;
  private final int[] edges;
  private final int[] neighbours;

  private GraphTopology(int[] index, int[] edges, int rank) {
    this.index = index.clone();
    this.edges = Arrays.copyOf(edges, index[index.length - 1]);
    neighbours = neighboursOf(rank);
  }

  public static @Nullable Communicator create(Communicator parent, int[] index, int[] edges) {
    return Derivations.withTopology(
        parent,
        "MPI_Graph_create",
        () -> checkedSize(parent, index, edges),
        rank -> new GraphTopology(index, edges, rank));
  }

  /** The nodes of a graph, which must be well formed and fit in the communicator. */
  public static int checkedSize(Communicator on, int[] index, int[] edges) {
    if (on.required(index, "index").length > on.size()) {
      throw on.fail(
          ErrorClass.ERR_ARG,
          "a graph of "
              + index.length
              + " nodes does not fit the "
              + on.size()
              + " ranks of "
              + on);
    }
    int edgeCount = 0;
    for (int end : index) {
      if (end < edgeCount) {
        throw on.fail(
            ErrorClass.ERR_ARG,
            "index falls from "
                + edgeCount
                + " to "
                + end
                + "; it must hold running totals of the degrees");
      }
      edgeCount = end;
    }
    on.checkLength(on.required(edges, "edges").length, edgeCount, "edges");
    for (int edge = 0; edge < edgeCount; edge++) {
      on.checkRank(edges[edge], index.length, ErrorClass.ERR_RANK);
    }
    return index.length;
  }

  @Override
  public int kind() {
    return Constants.GRAPH;
  }

  @Override
  public int[] sources() {
    return neighbours;
  }

  public int[] index() {
    return index;
  }

  public int[] edges() {
    return edges;
  }

  public int[] neighboursOf(int rank) {
    return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
  }
}
