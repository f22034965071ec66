package mpi;

/** A graph, as {@link Intracomm#createGraph} takes it. Any thread may read it. */
public final class GraphParms {
  private final int[] index;
  private final int[] edges;

  GraphParms(int[] index, int[] edges) {
    this.index = index;
    this.edges = edges;
  }

  /** Returns the number of nodes ({@code MPI_Graphdims_get}). */
  public int getIndexCount() {
    return index.length;
  }

  /**
   * Returns where the neighbours of node {@code i} end among the edges: the sum of the degrees of
   * nodes 0 to {@code i}.
   */
  public int getIndex(int i) {
    return index[i];
  }

  /** Returns the number of edges ({@code MPI_Graphdims_get}). */
  public int getEdgeCount() {
    return edges.length;
  }

  /**
   * Returns the node to which edge {@code i} leads. The edges of node 0 come first, then those of
   * node 1, and so on.
   */
  public int getEdge(int i) {
    return edges[i];
  }
}
