package mpi;

/**
 * One rank's edges in a distributed graph. Those of an unweighted graph weigh 1. Any thread may
 * read it.
 */
public final class DistGraphNeighbors {
  private final int[] sources;
  private final int[] sourceWeights;
  private final int[] destinations;
  private final int[] destinationWeights;
  private final boolean weighted;

  DistGraphNeighbors(
      int[] sources,
      int[] sourceWeights,
      int[] destinations,
      int[] destinationWeights,
      boolean weighted) {
    this.sources = sources;
    this.sourceWeights = sourceWeights;
    this.destinations = destinations;
    this.destinationWeights = destinationWeights;
    this.weighted = weighted;
  }

  /** Returns the number of edges that end at this rank ({@code MPI_Dist_graph_neighbors_count}). */
  public int getInDegree() {
    return sources.length;
  }

  /**
   * Returns the number of edges that start at this rank ({@code MPI_Dist_graph_neighbors_count}).
   */
  public int getOutDegree() {
    return destinations.length;
  }

  /** Tells whether the graph was made with weights ({@code MPI_Dist_graph_neighbors_count}). */
  public boolean isWeighted() {
    return weighted;
  }

  /** Returns the rank from which incoming edge {@code i} comes. */
  public int getSource(int i) {
    return sources[i];
  }

  /** Returns the weight of incoming edge {@code i}; 1 in an unweighted graph. */
  public int getSourceWeight(int i) {
    return sourceWeights[i];
  }

  /** Returns the rank to which outgoing edge {@code i} leads. */
  public int getDestination(int i) {
    return destinations[i];
  }

  /** Returns the weight of outgoing edge {@code i}; 1 in an unweighted graph. */
  public int getDestinationWeight(int i) {
    return destinationWeights[i];
  }
}
