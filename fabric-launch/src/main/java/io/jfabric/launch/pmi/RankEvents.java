package io.jfabric.launch.pmi;

/** What a host reports of its ranks, in the order in which it happened there. */
public interface RankEvents {
  /** One line of PMI-1. */
  void requested(int rank, String line);

  /** The rank's connection has closed, which is the first sign of its death. */
  void disconnected(int rank);

  /** Follows all the rank's requests. A rank that the launcher had to kill has no such event. */
  void exited(int rank, int status);

  /** The job cannot go on; {@code what} continues a sentence that starts with the rank. */
  void failed(int rank, String what);
}
