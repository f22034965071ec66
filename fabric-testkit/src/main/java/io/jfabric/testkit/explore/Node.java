package io.jfabric.testkit.explore;

import java.util.HashSet;
import java.util.Set;

/** One choice on the path through the search tree. It outlives the runs that share it. */
final class Node {
  final int rank;

  /** How many options there are. The index after the last defers the choice. */
  final int width;

  int chosen;

  /** Whether some run has shown that deferring leads somewhere. */
  boolean worthDeferring;

  /** Whether its other branches are covered elsewhere. */
  boolean closed;

  /** Whether deferring finds no new matching, and only the same ones with less buffering. */
  boolean repeatsIfDeferred;

  /** The sends that the later options have been seen to need complete. */
  final Set<Long> neededSends = new HashSet<>(0);

  Node(int rank, int width) {
    this.rank = rank;
    this.width = width;
  }

  boolean defers() {
    return chosen == width;
  }

  int untried() {
    return closed || defers() ? 0 : width - 1 - chosen + (worthDeferring ? 1 : 0);
  }
}
