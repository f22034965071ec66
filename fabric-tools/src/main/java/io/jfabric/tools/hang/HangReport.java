package io.jfabric.tools.hang;

import io.jfabric.tools.watch.Envelope;
import io.jfabric.tools.watch.Folding;
import io.jfabric.tools.watch.Post;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who waits for what, the cycle, and the near misses, of a simulated or a real run. */
public final class HangReport {
  private static final int MAX_NAMED_OPERATIONS = 3;
  private static final int MAX_NEAR_MISSES_PER_RANK = 3;
  private static final int MAX_CYCLE_RANKS = 12;

  /**
   * An operation that is pending, or a send that no receive has taken.
   *
   * @param peer a rank, or {@link Post#ANY}
   * @param text its {@code toString()} names it, and its line if that is known
   */
  public record Operation(int rank, boolean receives, int peer, Envelope envelope, Object text) {}

  private record Waiter(int rank, boolean inBarrier, List<Operation> awaited) {}

  private final int ranks;
  private final Folding states;
  private final List<Waiter> waiters = new ArrayList<>();

  public HangReport(int ranks) {
    this.ranks = ranks;
    states = new Folding(ranks);
  }

  /** A thread that is blocked. */
  public void addWaiter(int rank, String state, boolean inBarrier, List<Operation> awaited) {
    states.add(rank, state);
    waiters.add(new Waiter(rank, inBarrier, awaited));
  }

  /** A rank or a thread that waits for no other. */
  public void addState(int rank, String state) {
    states.add(rank, state);
  }

  /** The lines that follow a wait which is for more, or other, than its own call says. */
  public static String listOf(List<String> awaited) {
    int unnamed = awaited.size() - MAX_NAMED_OPERATIONS;
    return awaited.stream()
            .limit(MAX_NAMED_OPERATIONS)
            .map(operation -> "\n    for " + operation)
            .collect(Collectors.joining())
        + (unnamed > 0 ? "\n    and " + unnamed + " more" : "");
  }

  public List<String> lines(List<Operation> unmatchedSends) {
    List<String> lines = new ArrayList<>();
    states.lines().forEach(line -> lines.add("  " + line));
    cycle().ifPresent(cycle -> lines.add("Cycle: " + cycleText(cycle)));
    List<String> misses = nearMisses(unmatchedSends);
    if (!misses.isEmpty()) {
      lines.add("Unmatched messages that nearly fit:");
      misses.forEach(line -> lines.add("  " + line));
    }
    return lines;
  }

  /** Follows the waits from rank to rank, depth first and without recursion. */
  private Optional<List<Integer>> cycle() {
    Map<Integer, ArrayDeque<Integer>> edges = edges();
    for (int start : edges.keySet()) {
      var path = new LinkedHashSet<>(List.of(start));
      while (!path.isEmpty()) {
        ArrayDeque<Integer> onward = edges.get(path.getLast());
        Integer next = onward == null ? null : onward.poll();
        if (next == null) {
          path.removeLast();
        } else if (!path.add(next)) {
          return Optional.of(path.stream().dropWhile(rank -> !rank.equals(next)).toList());
        }
      }
    }
    return Optional.empty();
  }

  private Map<Integer, ArrayDeque<Integer>> edges() {
    List<Integer> latecomers =
        waiters.stream()
            .filter(one -> !one.inBarrier)
            .map(Waiter::rank)
            .limit(MAX_CYCLE_RANKS)
            .toList();
    Map<Integer, ArrayDeque<Integer>> edges = new TreeMap<>();
    for (Waiter one : waiters) {
      edges
          .computeIfAbsent(one.rank, _ -> new ArrayDeque<>())
          .addAll(
              one.inBarrier
                  ? latecomers.stream().filter(rank -> rank != one.rank).toList()
                  : one.awaited.stream().map(Operation::peer).toList());
    }
    return edges;
  }

  private static String cycleText(List<Integer> cycle) {
    List<String> steps =
        cycle.stream().map(String::valueOf).collect(Collectors.toCollection(ArrayList::new));
    if (steps.size() > MAX_CYCLE_RANKS) {
      steps.subList(MAX_CYCLE_RANKS / 2, steps.size() - 2).clear();
      steps.add(MAX_CYCLE_RANKS / 2, "...");
    }
    return String.join(" -> ", steps)
        + " -> "
        + cycle.getFirst()
        + (cycle.size() == 1
            ? " (it waits for itself)"
            : " (" + cycle.size() + " ranks, each waiting for the next)");
  }

  /** Only the program's own messages and receives can have been meant for each other. */
  private List<String> nearMisses(List<Operation> unmatched) {
    List<Operation> sends = unmatched.stream().filter(send -> !send.envelope.internal()).toList();
    Map<Integer, List<Operation>> byReceiver =
        sends.stream().collect(Collectors.groupingBy(Operation::peer));
    Map<Integer, List<Operation>> bySender =
        sends.stream().collect(Collectors.groupingBy(Operation::rank));
    Folding misses = new Folding(ranks);
    for (Waiter one : waiters) {
      one.awaited.stream()
          .filter(operation -> operation.receives && !operation.envelope.internal())
          .flatMap(
              receive ->
                  Stream.concat(
                          byReceiver.getOrDefault(receive.rank, List.of()).stream(),
                          bySender.getOrDefault(receive.peer, List.of()).stream())
                      .flatMap(send -> nearMiss(receive, send).stream()))
          .distinct()
          .limit(MAX_NEAR_MISSES_PER_RANK)
          .forEach(miss -> misses.add(one.rank, miss));
    }
    return misses.lines();
  }

  /** A message nearly fits if at most one of its tag, source and destination is wrong. */
  private static Optional<String> nearMiss(Operation receive, Operation send) {
    List<String> wrong = new ArrayList<>();
    if (!receive.envelope.takes(send.envelope)) {
      wrong.add(send.envelope.layered() ? "the tag or communicator differs" : "the tag differs");
    }
    if (receive.peer != Post.ANY && receive.peer != send.rank) {
      wrong.add("the source differs");
    }
    if (send.peer != receive.rank) {
      wrong.add("the destination differs");
    }
    return wrong.size() > 1
        ? Optional.empty()
        : Optional.of(
            "rank %s sent %s: %s"
                .formatted(
                    send.rank,
                    send.text,
                    wrong.isEmpty()
                        ? "the message fits, but has not got through"
                        : wrong.getFirst()));
  }
}
