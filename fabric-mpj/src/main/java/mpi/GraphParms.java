package mpi;

/** A graph, as {@link Intracomm#Create_graph} takes it. */
public class GraphParms {
  /** Where each node's edges end. */
  public int[] index;

  /** The neighbours of all nodes, end to end. */
  public int[] edges;

  GraphParms(int[] index, int[] edges) {
    this.index = index;
    this.edges = edges;
  }
}
