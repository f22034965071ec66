package io.jfabric.testkit.explore;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The depth-first search over choices. Each run follows the path and then extends it. */
final class Search {
  private final List<Node> path = new ArrayList<>();

  /** For a replay, the choices other than 0, by their depths. */
  private final @Nullable Map<Integer, Integer> script;

  private int depth;
  private boolean diverged;

  Search(@Nullable Map<Integer, Integer> script) {
    this.script = script;
  }

  /** The run's next choice. */
  Node next(int rank, int width) {
    if (depth < path.size()) {
      Node known = path.get(depth++);
      diverged |= known.rank != rank || known.width != width;
      return diverged ? new Node(rank, width) : known;
    }
    Node node = new Node(rank, width);
    if (script != null) {
      int chosen = script.getOrDefault(depth, 0);
      diverged |= chosen > width;
      node.chosen = Math.min(chosen, width);
    }
    path.add(node);
    depth++;
    return node;
  }

  /** A value up to a limit that is not varied. It is on the path so that a replay knows it. */
  int fix(int limit, int value) {
    boolean isNew = depth == path.size() && script == null;
    Node node = next(-1, limit);
    node.closed = true;
    if (isNew) {
      node.chosen = value;
    }
    return node.chosen;
  }

  /** Whether this run has met other choices than an earlier one met on the same path. */
  boolean hasDiverged() {
    return diverged;
  }

  /** After a run: whether it followed the whole of its path. */
  boolean wasFollowed() {
    return !diverged
        && depth == path.size()
        && (script == null || script.keySet().stream().allMatch(at -> at < depth));
  }

  boolean repeats() {
    return path.stream().anyMatch(node -> node.repeatsIfDeferred && node.defers());
  }

  /** Turns the path to the next branch, and returns false if there is none. */
  boolean advance() {
    depth = 0;
    while (!path.isEmpty() && path.getLast().untried() == 0) {
      path.removeLast();
    }
    if (path.isEmpty()) {
      return false;
    }
    path.getLast().chosen++;
    return true;
  }

  long untriedBranches() {
    return path.stream().mapToLong(Node::untried).sum();
  }

  List<Integer> choices() {
    return path.stream().map(node -> node.chosen).toList();
  }
}
