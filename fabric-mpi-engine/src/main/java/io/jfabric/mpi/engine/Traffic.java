package io.jfabric.mpi.engine;

/** The kinds of message within one context, which never match each other. */
public enum Traffic {
  /** Point to point. The source is the sender's rank in its group. */
  USER,
  /** Steps of collectives. Here and below the source is the sender's rank in the world. */
  COLLECTIVE,
  /** Steps by which part of a communicator makes a new one, under a tag of the user's. */
  SUBGROUP,
  /** Steps by which two groups that share no communicator make one, and requests to ports. */
  BRIDGE
}
