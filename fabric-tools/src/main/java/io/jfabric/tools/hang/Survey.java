package io.jfabric.tools.hang;

import static java.util.Objects.requireNonNullElse;

import io.jfabric.tools.hang.RankState.Item;
import io.jfabric.tools.hang.RankState.Link;
import io.jfabric.tools.watch.Folding;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The states of a real job's ranks, each taken at its own moment. A deadlock is certain when two
 * surveys, one after the other, leave no doubt and show no change: every rank then stood still at
 * one instant between them, with as many messages arrived as were sent. No length of time is
 * evidence.
 */
public final class Survey {
  private final int ranks;
  private final SortedMap<Integer, RankState> states = new TreeMap<>();
  private final Map<String, Integer> ranksByAddress = new HashMap<>();

  /** Of the ranks that answered. */
  public Survey(int ranks, Collection<RankState> answers) {
    this.ranks = ranks;
    for (RankState state : answers) {
      states.put(state.rank, state);
      state.endpoints.forEach(address -> ranksByAddress.put(address, state.rank));
    }
  }

  public long longestWaitNanos() {
    return states.values().stream().mapToLong(state -> state.longestWaitNanos).max().orElse(0);
  }

  /** What the rank that has waited longest waits for. */
  public String longestWait() {
    return states.values().stream()
        .filter(state -> !state.waiting.isEmpty())
        .max(Comparator.comparingLong(state -> state.longestWaitNanos))
        .map(
            state ->
                requireNonNullElse(
                        state.waiting.getFirst().label(), state.waiting.getFirst().call())
                    + " on rank "
                    + state.rank)
        .orElse("the other ranks");
  }

  /** Why the job may yet get on, as a clause; empty if this survey shows no way. */
  public Optional<String> doubt() {
    List<Integer> silent =
        IntStream.range(0, ranks).boxed().filter(rank -> !states.containsKey(rank)).toList();
    if (!silent.isEmpty()) {
      return Optional.of(Words.ranks(silent) + " did not answer");
    }
    return firstOf(state -> state.doubt)
        .or(() -> dependsOnThreads() ? firstOf(state -> state.activeThread) : Optional.empty())
        .or(this::barrierDoubt)
        .or(this::linkDoubt);
  }

  /** Whether no rank has moved since an earlier survey. Both must leave no doubt. */
  public boolean repeats(Survey earlier) {
    boolean threadsCount = dependsOnThreads();
    return states.values().stream()
        .allMatch(
            now -> {
              RankState before = earlier.states.get(now.rank);
              return before != null
                  && before.fingerprint == now.fingerprint
                  && (!threadsCount || before.threadsFingerprint == now.threadsFingerprint);
            });
  }

  public List<String> lines() {
    HangReport report = new HangReport(ranks);
    Folding limits = new Folding(ranks);
    List<HangReport.Operation> unmatched = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      RankState state = states.get(rank);
      if (state == null) {
        report.addState(rank, "no answer: stopped, cut off or ended");
        continue;
      }
      for (RankState.Waiting wait : state.waiting) {
        report.addWaiter(
            rank,
            stateOf(wait),
            wait.inBarrier(),
            wait.awaited().stream().map(item -> operationOf(state, item)).toList());
      }
      state.running.forEach(thread -> report.addState(state.rank, withRanks(thread)));
      if (state.waiting.isEmpty() && state.running.isEmpty()) {
        report.addState(rank, "ended, or in none of the program's code");
      }
      state.unexpected.forEach(message -> sendOf(state, message).ifPresent(unmatched::add));
      state.limits.forEach(limit -> limits.add(state.rank, limit));
    }
    List<String> lines = new ArrayList<>(report.lines(unmatched));
    if (!limits.lines().isEmpty()) {
      lines.add("Limits that hold operations back:");
      limits.lines().forEach(line -> lines.add("  " + line));
    }
    return lines;
  }

  /** Other threads cannot end the waits if no rank lets them into its domain. */
  private boolean dependsOnThreads() {
    return !states.values().stream().allMatch(state -> state.excludesOtherThreads);
  }

  private Optional<String> firstOf(Function<RankState, @Nullable String> doubt) {
    return states.values().stream()
        .filter(state -> doubt.apply(state) != null)
        .findFirst()
        .map(state -> "rank " + state.rank + " " + doubt.apply(state));
  }

  private Optional<String> barrierDoubt() {
    long least = states.values().stream().mapToLong(state -> state.barriersEntered).min().orElse(0);
    return firstOf(
        state ->
            state.inBarrier && state.barriersEntered <= least
                ? "is in a barrier that all have entered"
                : null);
  }

  private Optional<String> linkDoubt() {
    Map<List<String>, Link> links = new HashMap<>();
    states
        .values()
        .forEach(
            state -> state.links.forEach(link -> links.put(List.of(link.own, link.peer), link)));
    return firstOf(
        state -> {
          for (Link link : state.links) {
            Link back = links.getOrDefault(List.of(link.peer, link.own), new Link("", ""));
            if (!ranksByAddress.containsKey(link.peer)) {
              return "deals with an endpoint outside the job";
            } else if (link.sent != back.arrived || link.pendingRendezvous != back.heldRendezvous) {
              return "has something on its way";
            }
          }
          return null;
        });
  }

  private String stateOf(RankState.Waiting wait) {
    String at = " at " + wait.site();
    String label = wait.label();
    List<Item> awaited = wait.awaited();
    List<String> texts = awaited.stream().map(item -> withRanks(item.text())).distinct().toList();
    if (texts.isEmpty()) {
      return label != null
          ? label + at
          : wait.call() + at + (wait.inBarrier() ? "" : ", with nothing posted");
    }
    Item first = awaited.getFirst();
    boolean ofWait = label == null || label.equals(first.name());
    // Without the checks, only the name of the call tells whether it posted what it waits for.
    boolean postedHere =
        first.site() == null
            ? !wait.call().matches("(Request|Prequest|.*Queue|Counter|WaitSet)\\..*")
            : wait.site().equals(first.site());
    if (texts.size() == 1 && ofWait && (postedHere || first.site() == null)) {
      return withRanks(first.name()) + (postedHere ? "" : " in " + wait.call()) + at;
    }
    return (ofWait || wait.call().startsWith("Request.") ? wait.call() : label)
        + at
        + HangReport.listOf(texts);
  }

  private HangReport.Operation operationOf(RankState state, Item item) {
    int peer = ranksByAddress.getOrDefault(item.peer(), Post.ANY);
    return new HangReport.Operation(
        state.rank, item.receives(), peer, item.envelope(), item.text());
  }

  /** In the sender's words, if it still knows the send. */
  private Optional<HangReport.Operation> sendOf(RankState receiver, Item message) {
    RankState sender = states.get(ranksByAddress.getOrDefault(message.peer(), Post.ANY));
    if (sender == null) {
      return Optional.empty();
    }
    Item named =
        sender.sends.stream()
            .filter(
                send ->
                    send.envelope().tag() == message.envelope().tag()
                        && receiver.endpoints.contains(send.peer()))
            .findFirst()
            .orElse(message);
    return Optional.of(
        new HangReport.Operation(
            sender.rank, false, receiver.rank, message.envelope(), withRanks(named.text())));
  }

  private String withRanks(String text) {
    return Post.withRanks(text, ranksByAddress);
  }
}
