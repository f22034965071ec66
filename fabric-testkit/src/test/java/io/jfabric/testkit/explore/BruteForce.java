package io.jfabric.testkit.explore;

import static io.jfabric.testkit.explore.RandomProgram.ANY;
import static io.jfabric.testkit.explore.RandomProgram.SLOTS;

import io.jfabric.testkit.explore.RandomProgram.Kind;
import io.jfabric.testkit.explore.RandomProgram.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Visits every state of a program under MPI's rules, with no reduction and no simulator. */
final class BruteForce {
  private static final int MAX_STATES = 20_000;

  /** The slot of a blocking call. */
  private static final int OWN = SLOTS;

  private static final int PENDING = -1;

  /** A receive, or a message whose slot is {@link #PENDING} once its send is complete. */
  private record Post(Op op, int slot, boolean probed) {}

  private record Match(int receive, int sender, int message) {}

  /** A request's value is {@link #PENDING} until it is done. */
  private record Rank(
      List<Op> ops,
      List<Integer> seen,
      Map<Integer, Integer> requests,
      List<Post> receives,
      List<Post> messages,
      List<Integer> queue,
      Map<Integer, Integer> words) {
    Rank copy() {
      return new Rank(
          new ArrayList<>(ops),
          new ArrayList<>(seen),
          new TreeMap<>(requests),
          new ArrayList<>(receives),
          new ArrayList<>(messages),
          new ArrayList<>(queue),
          new TreeMap<>(words));
    }

    boolean isDone(int slot) {
      return requests.getOrDefault(slot, PENDING) != PENDING;
    }

    void report(int slot) {
      seen.add(slot);
      seen.add(requests.remove(slot));
    }
  }

  final Set<String> outcomes = new TreeSet<>();
  boolean deadlocks;
  boolean tooLarge;
  private final Set<List<Rank>> visited = new HashSet<>();
  private final Deque<List<Rank>> open = new ArrayDeque<>();
  private List<Rank> state;
  private int moves;

  BruteForce(RandomProgram program) {
    open.add(
        program.ranks().stream()
            .map(
                ops ->
                    new Rank(ops, List.of(), Map.of(), List.of(), List.of(), List.of(), Map.of()))
            .toList());
    while (!open.isEmpty() && !tooLarge) {
      state = open.removeLast();
      visit();
      tooLarge = visited.size() > MAX_STATES;
    }
  }

  private void visit() {
    if (state.stream().allMatch(rank -> rank.ops.isEmpty())) {
      outcomes.add(
          state.stream().map(rank -> rank.seen.toString()).collect(Collectors.joining("|")));
      return;
    }
    moves = 0;
    if (state.stream()
        .allMatch(rank -> !rank.ops.isEmpty() && rank.ops.getFirst().kind() == Kind.BARRIER)) {
      move(next -> next.forEach(rank -> rank.ops.removeFirst()));
    }
    for (int rank = 0; rank < state.size(); rank++) {
      if (!state.get(rank).ops.isEmpty()) {
        perform(rank, state.get(rank).ops.getFirst());
      }
      match(rank);
    }
    // Buffering is allowed, but nothing can rely on it.
    deadlocks |= moves == 0;
    IntStream.range(0, state.size()).forEach(this::buffer);
  }

  private void move(Consumer<List<Rank>> change) {
    List<Rank> next = state.stream().map(Rank::copy).toList();
    change.accept(next);
    moves++;
    if (visited.add(next)) {
      open.add(next);
    }
  }

  /** Ends a rank's present operation. */
  private void step(int rank, Consumer<Rank> change) {
    move(
        next -> {
          next.get(rank).ops.removeFirst();
          change.accept(next.get(rank));
        });
  }

  private void perform(int rank, Op op) {
    Rank own = state.get(rank);
    List<Integer> done = own.requests.keySet().stream().filter(own::isDone).toList();
    switch (op.kind()) {
      case SEND, SYNCHRONOUS_SEND, RECEIVE -> {
        if (!own.requests.containsKey(OWN)) {
          move(next -> post(next.get(rank), op, OWN));
        } else if (own.isDone(OWN)) {
          step(
              rank,
              next -> {
                int value = next.requests.remove(OWN);
                next.seen.addAll(op.kind() == Kind.RECEIVE ? List.of(value) : List.of());
              });
        }
      }
      case START_SEND, START_RECEIVE, QUEUED_RECEIVE ->
          step(rank, next -> post(next, op, op.slot()));
      case WAIT, TEST -> {
        boolean inactive = !own.requests.containsKey(op.slot());
        if (own.isDone(op.slot())) {
          report(rank, op, List.of(op.slot()));
        }
        if (inactive || op.kind() == Kind.TEST) {
          report(rank, op, List.of());
        }
      }
      case WAIT_ANY, TEST_ANY, SPIN_ON_ALL -> {
        done.forEach(slot -> report(rank, op, List.of(slot)));
        if (own.requests.isEmpty() || op.kind() == Kind.TEST_ANY) {
          report(rank, op, List.of());
        }
      }
      case WAIT_SOME -> {
        for (int mask = own.requests.isEmpty() ? 0 : 1; mask < 1 << done.size(); mask++) {
          int bits = mask;
          report(
              rank,
              op,
              done.stream().filter(slot -> (bits >> done.indexOf(slot) & 1) != 0).toList());
        }
      }
      case TEST_ALL -> {
        report(rank, op, done.size() == own.requests.size() ? done : List.of());
        report(rank, op, List.of());
      }
      case PROBE, SPIN_PROBE, POLL_PROBE -> probe(rank, op);
      case READ_QUEUE -> {
        if (!own.queue.isEmpty()) {
          step(rank, next -> next.report(next.queue.removeFirst()));
        }
      }
      case SLEEP -> step(rank, _ -> {});
      case BRANCH ->
          step(rank, next -> Collections.swap(next.ops, 0, RandomProgram.swaps(next.seen) ? 1 : 0));
      case BARRIER -> {}
      case FETCH_ADD, ADD, FETCH, LOCKED_ADD, LOCKED_FETCH ->
          move(
              next -> {
                Map<Integer, Integer> words = next.get(op.peer()).words;
                next.get(rank).ops.removeFirst();
                if (op.kind() != Kind.ADD) {
                  next.get(rank).seen.add(words.getOrDefault(op.tag(), 0));
                }
                if (op.kind() != Kind.FETCH && op.kind() != Kind.LOCKED_FETCH) {
                  words.merge(op.tag(), op.value(), Integer::sum);
                }
              });
    }
  }

  private void report(int rank, Op op, List<Integer> slots) {
    step(
        rank,
        next -> {
          slots.forEach(next::report);
          if (op.kind() != Kind.WAIT && op.kind() != Kind.SPIN_ON_ALL) {
            next.seen.add(SLOTS);
          }
        });
  }

  private static void post(Rank rank, Op op, int slot) {
    boolean sends = op.value() != 0;
    rank.requests.put(slot, PENDING);
    (sends ? rank.messages : rank.receives).add(new Post(op, slot, false));
  }

  private void probe(int rank, Op op) {
    boolean certain = false;
    for (Match match : matches(rank, op, state.get(rank).receives.size())) {
      Post message = state.get(match.sender).messages.get(match.message);
      certain |= message.probed;
      move(
          next -> {
            next.get(rank).ops.removeFirst();
            next.get(rank).seen.add(match.sender);
            next.get(match.sender)
                .messages
                .set(match.message, new Post(message.op, message.slot, true));
          });
    }
    if (op.kind() == Kind.POLL_PROBE && !certain) {
      step(rank, next -> next.seen.add(ANY));
    }
  }

  /** Each sender's oldest message that fits, unless it fits an earlier receive too. */
  private List<Match> matches(int rank, Op receive, int position) {
    List<Match> matches = new ArrayList<>();
    for (int each = 0; each < state.size(); each++) {
      int sender = each;
      List<Post> messages = state.get(sender).messages;
      IntStream.range(0, messages.size())
          .filter(
              at -> messages.get(at).op.peer() == rank && fits(receive, sender, messages.get(at)))
          .limit(1)
          .filter(
              at ->
                  state.get(rank).receives.stream()
                      .limit(position)
                      .noneMatch(earlier -> fits(earlier.op, sender, messages.get(at))))
          .forEach(at -> matches.add(new Match(position, sender, at)));
    }
    return matches;
  }

  private static boolean fits(Op receive, int sender, Post message) {
    return (receive.peer() == ANY || receive.peer() == sender)
        && (receive.tag() == ANY || receive.tag() == message.op.tag());
  }

  private void match(int rank) {
    List<Post> receives = state.get(rank).receives;
    List<Match> queued = new ArrayList<>();
    for (int at = 0; at < receives.size(); at++) {
      Post receive = receives.get(at);
      boolean isQueued = receive.op.kind() == Kind.QUEUED_RECEIVE;
      for (Match match : matches(rank, receive.op, at)) {
        // A queue keeps the order that one sender's messages and their receives share.
        if (isQueued
            && queued.stream()
                .anyMatch(other -> other.sender == match.sender && other.message < match.message)) {
          continue;
        }
        queued.addAll(isQueued ? List.of(match) : List.of());
        move(
            next -> {
              Post message = next.get(match.sender).messages.remove(match.message);
              if (message.slot != PENDING) {
                next.get(match.sender).requests.put(message.slot, 0);
              }
              next.get(rank).receives.remove(match.receive);
              next.get(rank).requests.put(receive.slot, message.op.value());
              next.get(rank).queue.addAll(isQueued ? List.of(receive.slot) : List.of());
            });
      }
    }
  }

  private void buffer(int rank) {
    List<Post> messages = state.get(rank).messages;
    for (int each = 0; each < messages.size(); each++) {
      int at = each;
      Post message = messages.get(at);
      if (message.slot != PENDING && message.op.kind() != Kind.SYNCHRONOUS_SEND) {
        move(
            next -> {
              next.get(rank).requests.put(message.slot, 0);
              next.get(rank).messages.set(at, new Post(message.op, PENDING, message.probed));
            });
      }
    }
  }
}
