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

  public int getInDegree() {
    return sources.length;
  }

  public int getOutDegree() {
    return destinations.length;
  }

  public boolean isWeighted() {
    return weighted;
  }

  public int getSource(int i) {
    return sources[i];
  }

  public int getSourceWeight(int i) {
    return sourceWeights[i];
  }

  public int getDestination(int i) {
    return destinations[i];
  }

  public int getDestinationWeight(int i) {
    return destinationWeights[i];
  }
}
