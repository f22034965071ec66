package io.jfabric.testkit.explore;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The polls that a thread has had denied since it last did anything else. It tells a loop that will
 * poll until it succeeds from one that gives up, by denying the loop for long enough.
 */
final class Streak {
  /** A loop that polls this often, with no time passing, is taken to spin. */
  static final int SPINNING_POLLS = 2_000;

  // The same for a loop that lets time pass, which may have a deadline to guard against hangs.
  private static final int TIMED_ROUNDS = 10;
  private static final long TIMED_NANOS = 100_000_000;

  /** A place in the code, and what is asked there. */
  record Key(long site, Object subject) {}

  private static final class Poll {
    final Question question;
    final int ordinal;
    final @Nullable Node denial;
    int count;
    int latestAt;

    Poll(Question question, int ordinal, @Nullable Node denial) {
      this.question = question;
      this.ordinal = ordinal;
      this.denial = denial;
    }
  }

  private final Map<Key, Poll> polls = new LinkedHashMap<>();
  private final long startNanos;
  private int length;
  private int newestAt;
  private int cycleSize;

  /** A hash of the sequence so far, and its value when the cycle last changed. */
  private long shape;

  private long settledShape;

  Streak(long startNanos) {
    this.startNanos = startNanos;
  }

  boolean contains(Key key) {
    return polls.containsKey(key);
  }

  Set<Key> keys() {
    return polls.keySet();
  }

  /** Adds a poll that it has not had. The node is null if the denial was no choice. */
  void add(Key key, Question question, @Nullable Node denial) {
    polls.put(key, new Poll(question, polls.size(), denial));
    newestAt = length;
    cycleSize = 0;
  }

  /**
   * Counts a poll, and returns whether the thread spins.
   *
   * @param spinningShapes those of the loops that have spun in any run, which need no second proof
   */
  boolean count(Key key, long nowNanos, Set<Long> spinningShapes) {
    Poll poll = requireNonNull(polls.get(key));
    boolean wasInCycle = isInCycle(poll);
    poll.count++;
    poll.latestAt = length++;
    shape = (shape * 1_000_003 + key.site) * 31 + poll.ordinal;
    if (!wasInCycle && isInCycle(poll)) {
      cycleSize++;
      settledShape = shape;
    }
    if (cycleSize == 0) {
      return false;
    }
    if (nowNanos != startNanos) {
      return poll.count > TIMED_ROUNDS || nowNanos - startNanos > TIMED_NANOS;
    }
    if (length - newestAt >= SPINNING_POLLS + 2 * polls.size()) {
      spinningShapes.add(settledShape);
      return true;
    }
    return spinningShapes.contains(shape);
  }

  private boolean isInCycle(Poll poll) {
    return poll.count > 1 && poll.latestAt >= newestAt;
  }

  /**
   * The questions of the loop. Whatever an answer in place of their denials leads to, a later round
   * of the loop leads to as well, so the search need not try those.
   */
  List<Question> closeCycle() {
    Map<Object, Question> bySubject = new LinkedHashMap<>();
    boolean entered = false;
    for (Map.Entry<Key, Poll> entry : polls.entrySet()) {
      Poll poll = entry.getValue();
      entered |= isInCycle(poll);
      // A loop that has run out of time may not have finished its second round.
      if (isInCycle(poll) || (entered && poll.latestAt + polls.size() >= length)) {
        bySubject.putIfAbsent(entry.getKey().subject, poll.question);
        if (poll.denial != null) {
          poll.denial.closed = true;
        }
      }
    }
    return List.copyOf(bySubject.values());
  }
}
