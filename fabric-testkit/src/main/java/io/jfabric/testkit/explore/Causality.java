package io.jfabric.testkit.explore;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds a run's happens-before graph. A step is taken while the run is at rest, so it is the cause
 * of whatever follows, until the run rests again or a timer fires.
 */
final class Causality {
  /** Stands for no known cause. */
  final Step root = new Step(0, Step.NO_SEND, List.of());

  private final Map<Thread, Actor> actors = new HashMap<>();
  private final List<Integer> chainLengths = new ArrayList<>();
  private int steps;
  private boolean atRest;
  private Step current = root;
  private int currentRank;

  Step after(Step... causes) {
    return after(List.of(causes));
  }

  Step after(List<Step> causes) {
    return new Step(++steps, Step.NO_SEND, causes);
  }

  /** The step that makes a choice. */
  Step decisionAfter(Step cause) {
    return after(cause).chained(chainLengths);
  }

  /** The step that completes a send, which does not depend on the send's match. */
  Step completionOf(Send send) {
    return new Step(++steps, send.id, List.of(send.cause));
  }

  /** What happens next no longer follows from the last step. */
  void forgetStep(boolean runIsAtRest) {
    current = root;
    atRest = runIsAtRest;
  }

  /** A step is about to be taken on a rank. */
  void begin(Step step, int rank) {
    current = atRest ? step : root;
    currentRank = rank;
  }

  Step current() {
    return current;
  }

  /** The calling thread. */
  Actor actor() {
    return actors.computeIfAbsent(Thread.currentThread(), _ -> new Actor(root));
  }

  /** The cause of what the calling thread of a rank does now. */
  Step now(int rank) {
    Actor actor = actor();
    if (actor.waits > 0) {
      return current;
    }
    // A thread of another rank has stopped polling of its own accord.
    if (rank == currentRank) {
      learn(current);
    }
    return actor.clock;
  }

  /** The calling thread has seen the effect of a step. */
  void learn(Step step) {
    Actor actor = actor();
    if (step != root && step != actor.clock && actor.waits == 0) {
      actor.clock = after(actor.clock, step);
    }
  }
}
