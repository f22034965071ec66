package mpi;

import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.topology.DistributedTopology;
import io.jfabric.mpi.topology.GraphTopology;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks form a graph, known to all or distributed. Threads and buffers are as
 * for any {@link Comm}.
 */
public final class GraphComm extends Intracomm {
  GraphComm(@Nullable Communicator state) {
    super(state);
  }

  @Override
  public GraphComm dup() throws MPIException {
    return new GraphComm(Derivations.dup(state(), "MPI_Comm_dup", Map.of()));
  }

  @Override
  public GraphComm dupWithInfo(Info info) throws MPIException {
    return new GraphComm(Derivations.dup(state(), "MPI_Comm_dup_with_info", Info.entriesOf(info)));
  }

  @Override
  public GraphComm iDup() throws MPIException {
    return duplicateInto(new GraphComm(null));
  }

  @Override
  public GraphComm clone() {
    return MPIException.unchecked(this::dup);
  }

  /**
   * Returns the graph that {@link #createGraph} was given ({@code MPI_Graphdims_get} and {@code
   * MPI_Graph_get}).
   *
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if the graph is a distributed one
   */
  public GraphParms getDims() throws MPIException {
    return new GraphParms(graph().index(), graph().edges());
  }

  /**
   * Returns a rank's neighbours in the graph of {@link #createGraph} ({@code MPI_Graph_neighbors}).
   *
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if the graph is a distributed one
   */
  public int[] getNeighbors(int rank) throws MPIException {
    state().checkRank(rank, getSize(), MPI.ERR_RANK);
    return graph().neighboursOf(rank);
  }

  /**
   * Returns this rank's edges in a distributed graph ({@code MPI_Dist_graph_neighbors}).
   *
   * @throws MPIException with {@link MPI#ERR_TOPOLOGY} if {@link #createGraph} made the graph
   */
  public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
    DistributedTopology graph = state().topology(DistributedTopology.class, "distributed graph");
    return new DistGraphNeighbors(
        graph.sources(),
        graph.sourceWeights(),
        graph.destinations(),
        graph.destinationWeights(),
        graph.isWeighted());
  }

  /**
   * Returns the rank that this process would have in a new graph ({@code MPI_Graph_map}).
   *
   * @param index for each node, where its neighbours end in {@code edges}
   * @param edges the neighbours of all nodes, end to end
   * @return its present rank, or {@link MPI#UNDEFINED} if the graph is too small to include it
   */
  public int map(int[] index, int[] edges) throws MPIException {
    return getRank() < GraphTopology.checkedSize(state(), index, edges) ? getRank() : MPI.UNDEFINED;
  }

  private GraphTopology graph() throws MPIException {
    return state().topology(GraphTopology.class, "graph");
  }
}
