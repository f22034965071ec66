package mpi;

import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.topology.GraphTopology;
import java.util.function.Supplier;

/** A communicator whose ranks form a graph. */
public class Graphcomm extends Intracomm {
  Graphcomm(Supplier<Communicator> state) {
    super(state);
  }

  @Override
  public Object clone() {
    return new Graphcomm(duplicate());
  }

  @Override
  public int Topo_test() {
    return MPI.GRAPH;
  }

  /** Returns the graph that {@link #Create_graph} was given ({@code MPI_Graph_get}). */
  public GraphParms Get() {
    return new GraphParms(graph().index().clone(), graph().edges().clone());
  }

  /** Returns a rank's neighbours in the graph ({@code MPI_Graph_neighbors}). */
  public int[] Neighbours(int rank) {
    state().checkRank(rank, Size(), ErrorClass.ERR_RANK);
    return graph().neighboursOf(rank);
  }

  /**
   * Returns the rank that this process would have in a new graph ({@code MPI_Graph_map}).
   *
   * @param index for each node, where its neighbours end in {@code edges}
   * @param edges the neighbours of all nodes, end to end
   * @return its present rank, or {@link MPI#UNDEFINED} if the graph is too small to include it
   */
  public int Map(int[] index, int[] edges) {
    return Rank() < GraphTopology.checkedSize(state(), index, edges) ? Rank() : MPI.UNDEFINED;
  }

  private GraphTopology graph() {
    return state().topology(GraphTopology.class, "graph");
  }
}
