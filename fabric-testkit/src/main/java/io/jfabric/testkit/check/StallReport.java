package io.jfabric.testkit.check;

import io.jfabric.internal.Verb;
import io.jfabric.sim.BlockedThread;
import io.jfabric.sim.SimulationException;
import io.jfabric.tools.watch.Folding;
import io.jfabric.tools.watch.Ledger;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Site;
import io.jfabric.tools.watch.Stacks;
import io.jfabric.tools.watch.Wait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains a run that can never end: who waits for what, the cycle, and the near misses. */
final class StallReport {
  private static final int MAX_NAMED_OPERATIONS = 3;
  private static final int MAX_NEAR_MISSES_PER_RANK = 3;
  private static final int MAX_CYCLE_RANKS = 12;
  private static final int MAX_STACKS = 4;

  private record Stuck(
      BlockedThread thread, Site site, Optional<Wait> waiting, List<Post> awaited) {
    int rank() {
      return thread.rank();
    }

    boolean isInBarrier() {
      return thread.stack().stream()
          .anyMatch(
              frame ->
                  frame.getMethodName().equals("barrier")
                      && frame.getClassName().startsWith("io.jfabric.sim."));
    }
  }

  private final SimulationException stall;
  private final Ledger ledger;
  private final int ranks;
  private final Set<Integer> killed;
  private final Predicate<StackTraceElement> isUsers;
  private final List<Stuck> stuck;
  private final Set<Integer> stuckRanks;
  private final List<String> lines = new ArrayList<>();

  StallReport(
      SimulationException stall,
      Ledger ledger,
      int ranks,
      Set<Integer> killed,
      Predicate<StackTraceElement> isUsers) {
    this.stall = stall;
    this.ledger = ledger;
    this.ranks = ranks;
    this.killed = killed;
    this.isUsers = isUsers;
    stuck = stall.blockedThreads().stream().map(this::examine).toList();
    stuckRanks = stuck.stream().map(Stuck::rank).collect(Collectors.toSet());
  }

  String text() {
    lines.add(String.valueOf(stall.getMessage()).lines().findFirst().orElseThrow());
    addStates();
    cycle().ifPresent(cycle -> lines.add("Cycle: " + cycleText(cycle)));
    addNearMisses();
    addOutsiders();
    return String.join("\n", lines);
  }

  /** Of a rank's operations: those that the wait names, else this call's own, else all. */
  private Stuck examine(BlockedThread thread) {
    Site site = Site.of(thread.stack(), isUsers);
    Optional<Wait> wait = ledger.waitOf(thread.thread());
    Stuck idle = new Stuck(thread, site, wait, List.of());
    if (idle.isInBarrier() || isOutside(thread)) {
      return idle;
    }
    List<Post> pending = ledger.pending(thread.rank());
    Optional<Post> latest = ledger.latest(thread.rank());
    Object label = wait.map(Wait::label).orElse(null);
    String place = site.toString();
    Predicate<Post> isHere =
        post -> post.thread == thread.thread() && post.site.toString().equals(place);
    List<Post> awaited =
        Stream.<Supplier<List<Post>>>of(
                () ->
                    pending.stream()
                        .filter(post -> label != null && label.equals(post.label))
                        .toList(),
                () -> pending.stream().filter(isHere).toList(),
                () ->
                    latest.filter(post -> post.verb == Verb.RECEIVE).filter(isHere).stream()
                        .toList(),
                () -> pending)
            .map(Supplier::get)
            .filter(posts -> !posts.isEmpty())
            .findFirst()
            .orElse(List.of());
    return new Stuck(thread, site, wait, awaited);
  }

  private void addStates() {
    Folding states = new Folding(ranks);
    stuck.forEach(one -> states.add(one.rank(), stateOf(one)));
    for (int rank = 0; rank < ranks; rank++) {
      if (!stuckRanks.contains(rank)) {
        states.add(rank, killed.contains(rank) ? "killed" : "ended");
      }
    }
    section(null, states);
  }

  private static String stateOf(Stuck one) {
    String at = " at " + one.site;
    String call = one.site.call();
    if (one.isInBarrier()) {
      return one.waiting.map(Wait::label).orElse(call) + at;
    }
    if (one.awaited.isEmpty()) {
      return one.waiting
          .map(
              wait -> wait.label() != null ? wait.name() + at : call + at + ", with nothing posted")
          .orElse(call + at + ", waiting for " + one.thread.waitingFor());
    }
    List<String> awaited = one.awaited.stream().map(Post::toString).distinct().toList();
    if (awaited.size() == 1 && awaited.getFirst().endsWith(at)) {
      return awaited.getFirst();
    }
    int unnamed = awaited.size() - MAX_NAMED_OPERATIONS;
    return call
        + at
        + awaited.stream()
            .limit(MAX_NAMED_OPERATIONS)
            .map(post -> "\n    for " + post)
            .collect(Collectors.joining())
        + (unnamed > 0 ? "\n    and " + unnamed + " more" : "");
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
        stuck.stream()
            .filter(one -> !one.isInBarrier())
            .map(Stuck::rank)
            .limit(MAX_CYCLE_RANKS)
            .toList();
    Map<Integer, ArrayDeque<Integer>> edges = new TreeMap<>();
    for (Stuck one : stuck) {
      edges
          .computeIfAbsent(one.rank(), _ -> new ArrayDeque<>())
          .addAll(
              one.isInBarrier()
                  ? latecomers.stream().filter(rank -> rank != one.rank()).toList()
                  : one.awaited.stream().map(Post::partner).toList());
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

  private void addNearMisses() {
    List<Post> unmatched = ledger.unmatched();
    Map<Integer, List<Post>> byReceiver =
        unmatched.stream().collect(Collectors.groupingBy(send -> send.peer));
    Map<Integer, List<Post>> bySender =
        unmatched.stream().collect(Collectors.groupingBy(send -> send.rank));
    Folding misses = new Folding(ranks);
    for (Stuck one : stuck) {
      one.awaited.stream()
          .filter(post -> post.verb == Verb.RECEIVE)
          .flatMap(
              receive ->
                  Stream.concat(
                          byReceiver.getOrDefault(receive.rank, List.of()).stream(),
                          bySender.getOrDefault(receive.peer, List.of()).stream())
                      .flatMap(send -> nearMiss(receive, send).stream()))
          .distinct()
          .limit(MAX_NEAR_MISSES_PER_RANK)
          .forEach(miss -> misses.add(one.rank(), miss));
    }
    section("Unmatched messages that nearly fit:", misses);
  }

  /** A message nearly fits if at most one of its tag, source and destination is wrong. */
  private static Optional<String> nearMiss(Post receive, Post send) {
    List<String> wrong = new ArrayList<>();
    if (!receive.takesTagOf(send)) {
      wrong.add(send.label == null ? "the tag differs" : "the tag or communicator differs");
    }
    if (receive.peer != Post.ANY && receive.peer != send.rank) {
      wrong.add("the source differs");
    }
    if (send.peer != receive.rank) {
      wrong.add("it went to another rank");
    }
    return wrong.size() > 1
        ? Optional.empty()
        : Optional.of(
            "rank %s sent %s: %s"
                .formatted(
                    send.rank,
                    send,
                    wrong.isEmpty() ? "it fits, but has not got through" : wrong.getFirst()));
  }

  private void addOutsiders() {
    stuck.stream()
        .map(Stuck::thread)
        .filter(StallReport::isOutside)
        .limit(MAX_STACKS)
        .forEach(
            thread -> {
              lines.add("Rank " + thread.rank() + " is blocked outside the library:");
              Stacks.trimmed(thread.stack(), isUsers)
                  .forEach(frame -> lines.add("\tat " + Site.textOf(frame)));
            });
  }

  private static boolean isOutside(BlockedThread thread) {
    return thread.waitingFor().contains("outside the library");
  }

  private void section(@Nullable String title, Folding folding) {
    List<String> folded = folding.lines();
    if (title != null && !folded.isEmpty()) {
      lines.add(title);
    }
    folded.forEach(line -> lines.add("  " + line));
  }
}
