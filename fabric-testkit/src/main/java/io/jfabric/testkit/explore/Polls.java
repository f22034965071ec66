package io.jfabric.testkit.explore;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers the {@link Question}s of one run. A poll is first denied, and in another branch it waits
 * for an answer. A loop that spins is one choice among all that it polls for.
 */
final class Polls {
  /** A loop that does other things between its polls would never end if all could be denied. */
  private static final int MAX_DENIALS = 3;

  private static final int MAX_DENIALS_AT_SITE = 1_000;

  /** An answer that a spinning thread gets when it next asks for it. */
  private record Promise(Object subject, Object value, Step step) {}

  private static final class Poller {
    final Map<Streak.Key, Integer> denials = new HashMap<>();
    final Map<Long, Integer> denialsBySite = new HashMap<>();
    long actionsSeen;
    @Nullable Streak streak;

    /** Empty unless it spins. */
    List<Question> cycle = List.of();

    @Nullable Promise promise;
    int promisePolls;
    boolean inVain;

    void reset() {
      if (streak != null) {
        streak.keys().forEach(key -> denials.merge(key, 1, Integer::sum));
      }
      streak = null;
      cycle = List.of();
      promise = null;
    }
  }

  private final Search search;
  private final Causality causality;
  private final Choices choices;
  private final Set<Gap> gaps;
  private final Set<Long> spinningShapes;
  private final LongSupplier clock;
  private final Map<Actor, Poller> pollers = new HashMap<>();

  Polls(
      Search search,
      Causality causality,
      Choices choices,
      Set<Gap> gaps,
      Set<Long> spinningShapes,
      LongSupplier clock) {
    this.search = search;
    this.causality = causality;
    this.choices = choices;
    this.gaps = gaps;
    this.spinningShapes = spinningShapes;
    this.clock = clock;
  }

  boolean pollsInVain() {
    return poller().inVain;
  }

  /** Has a call wait for an answer. */
  void await(Question question) {
    var _ = insist(poller(), question);
  }

  /** Answers a call that may be denied, now or as a step. */
  void poll(Question question) {
    Poller poller = poller();
    Object subject = question.subject();
    poller.inVain = false;
    if (poller.cycle.stream().anyMatch(each -> each.subject().equals(subject))
        && spin(poller, question)) {
      return;
    }
    if (!poller.cycle.isEmpty()) {
      poller.reset();
    }
    if (question.isCertain()) {
      var _ = insist(poller, question);
      return;
    }
    Streak.Key key = new Streak.Key(Actor.callSite(), subject);
    long nowNanos = clock.getAsLong();
    Streak streak = poller.streak == null ? new Streak(nowNanos) : poller.streak;
    poller.streak = streak;
    if (streak.contains(key)) {
      gaps.add(Gap.POLLING);
    } else if (!deniesFirst(poller, streak, key, question)) {
      poller.denials.remove(key);
      poller.denialsBySite.remove(key.site());
      return;
    }
    if (streak.count(key, nowNanos, spinningShapes)) {
      poller.cycle = streak.closeCycle();
      poller.streak = null;
      poller.denialsBySite.clear();
      choices.open(new Waiting(poller, poller.cycle, question, true));
    } else {
      question.deny();
    }
  }

  /** Returns false if the loop has been left without asking for its promised answer. */
  private boolean spin(Poller poller, Question question) {
    Promise promise = poller.promise;
    if (promise == null) {
      choices.open(new Waiting(poller, poller.cycle, question, true));
    } else if (promise.subject.equals(question.subject())) {
      poller.reset();
      if (question.answers().stream().noneMatch(answer -> answer.value().equals(promise.value))) {
        return false; // Another thread has taken it.
      }
      question.answer(promise.value, promise.step);
    } else if (++poller.promisePolls <= Streak.SPINNING_POLLS) {
      question.deny();
    } else {
      return false;
    }
    return true;
  }

  /** Returns false if the call waits for an answer instead. */
  private boolean deniesFirst(Poller poller, Streak streak, Streak.Key key, Question question) {
    if (poller.denials.getOrDefault(key, 0) >= MAX_DENIALS
        || poller.denialsBySite.merge(key.site(), 1, Integer::sum) > MAX_DENIALS_AT_SITE) {
      gaps.add(Gap.POLLING);
      if (!question.answers().isEmpty()) {
        var _ = insist(poller, question);
        return false;
      }
      poller.inVain = true;
      streak.add(key, question, null);
      return true;
    }
    int rank = question.domain().rank;
    Node node = search.next(rank, 1);
    if (node.defers()) {
      choices.defer(insist(poller, question), node);
      return false;
    }
    Step step = causality.decisionAfter(causality.now(rank));
    causality.learn(step);
    choices.record(node, () -> question.describe(null));
    question.watch(new Decision(node, step), List.of());
    streak.add(key, question, node);
    return true;
  }

  private ChoicePoint insist(Poller poller, Question question) {
    poller.reset();
    ChoicePoint point = new Waiting(poller, List.of(question), question, false);
    choices.open(point);
    return point;
  }

  private Poller poller() {
    Actor actor = causality.actor();
    Poller poller = pollers.computeIfAbsent(actor, _ -> new Poller());
    if (poller.actionsSeen != actor.actions) {
      poller.actionsSeen = actor.actions;
      poller.reset();
    }
    return poller;
  }

  /** Which answer a thread gets, to the question that it waits in or to another of its loop. */
  private final class Waiting extends ChoicePoint {
    private final Poller poller;
    private final List<Question> questions;
    private final Question asked;
    private final boolean spins;
    private final Step cause;

    Waiting(Poller poller, List<Question> questions, Question asked, boolean spins) {
      super(asked.domain());
      this.poller = poller;
      this.questions = questions;
      this.asked = asked;
      this.spins = spins;
      cause = causality.now(domain.rank);
    }

    @Override
    List<Option> options() {
      List<Option> options = new ArrayList<>();
      for (int index = 0; index < questions.size(); index++) {
        Question question = questions.get(index);
        for (Question.Answer answer : question.answers()) {
          Object value = answer.value();
          options.add(
              new Option(
                  List.of(index, value),
                  causality.after(cause, answer.cause()),
                  () -> question.describe(value),
                  step -> give(question, value, step)));
        }
      }
      return options;
    }

    private void give(Question question, Object value, Step step) {
      if (question.subject().equals(asked.subject())) {
        poller.reset();
        asked.answer(value, step);
      } else {
        poller.promise = new Promise(question.subject(), value, step);
        poller.promisePolls = 0;
        asked.deny();
      }
    }

    @Override
    void decided(Decision decision, List<Option> options) {
      questions.forEach(question -> question.watch(decision, question.answers()));
    }

    @Override
    boolean isGone() {
      return !asked.isOpen();
    }

    @Override
    boolean canGiveUp() {
      return spins;
    }

    @Override
    void giveUp() {
      poller.inVain = true;
      asked.deny();
    }
  }
}
