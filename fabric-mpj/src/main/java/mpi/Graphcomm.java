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

  /** The graph that {@link #Create_graph} was given. */
  public GraphParms Get() {
    return new GraphParms(graph().index().clone(), graph().edges().clone());
  }

  /** A rank's neighbours in that graph. */
  public int[] Neighbours(int rank) {
    state().checkRank(rank, Size(), ErrorClass.ERR_RANK);
    return graph().neighboursOf(rank);
  }

  /** The rank that this process would have in another graph, or {@link MPI#UNDEFINED}. */
  public int Map(int[] index, int[] edges) {
    return Rank() < GraphTopology.checkedSize(state(), index, edges) ? Rank() : MPI.UNDEFINED;
  }

  private GraphTopology graph() {
    return state().topology(GraphTopology.class, "graph");
  }
}
