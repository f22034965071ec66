package io.jfabric.testkit.explore;

import io.jfabric.sim.observe.Quiescence;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** Picks the next step whenever a run is at rest. */
final class Scheduler implements Quiescence {
  /** Every so many steps another kind goes first, so that no loop starves the rest. */
  private static final int STEPS_PER_ROTATION = 256;

  /** A poll waits for sleeping threads, but not for ever: they may be waiting for it. */
  private static final int SLEEPS_PER_POLL = 64;

  /** How long polls and time-outs may go on while a deferred choice waits for its option. */
  private static final int MAX_IDLE_OFFERS = 5_000;

  /** After so many failed polls with no step between, the run counts as deadlocked. */
  private static final int MAX_POLLS_IN_VAIN = 200_000;

  private final Causality causality;
  private final Choices choices;
  private final Sends sends;
  private final Requests requests;
  private final BooleanSupplier mustStop;

  /** The kinds of step, the most urgent first. Remote writes are late, as hostile mode has them. */
  private final List<IntSupplier> kinds;

  private long steps;
  private long sleeps;
  private int idleOffers;
  private int pollsInVain;

  Scheduler(
      Causality causality,
      Choices choices,
      Sends sends,
      Matches matches,
      Accesses accesses,
      Requests requests,
      BooleanSupplier mustStop) {
    this.causality = causality;
    this.choices = choices;
    this.sends = sends;
    this.requests = requests;
    this.mustStop = mustStop;
    kinds =
        List.of(
            sends::completeMatched,
            matches::matchDetermined,
            accesses::startPlain,
            choices::choose);
  }

  @Override
  public int act(Outlook outlook) {
    requests.look();
    causality.forgetStep(outlook != Outlook.UNSETTLED);
    if (mustStop.getAsBoolean()) {
      return STOP;
    }
    int rank = takeStep();
    if (rank == PASS && !choices.deferred().isEmpty()) {
      rank = sends.buffer(outlook == Outlook.NOTHING || outlook == Outlook.WAITING);
    }
    if (rank != PASS) {
      steps++;
      idleOffers = pollsInVain = 0;
      return rank;
    }
    if (outlook == Outlook.WORK || outlook == Outlook.UNSETTLED) {
      return ++sleeps % SLEEPS_PER_POLL == 0 ? choices.giveUpPoll() : PASS;
    }
    if (!choices.deferred().isEmpty() && ++idleOffers > MAX_IDLE_OFFERS) {
      return STOP;
    }
    if (outlook == Outlook.NOTHING && pollsInVain > MAX_POLLS_IN_VAIN) {
      return STOP;
    }
    rank = choices.giveUpPoll();
    pollsInVain += rank == PASS ? 0 : 1;
    return rank == PASS && outlook == Outlook.NOTHING && !choices.deferred().isEmpty()
        ? STOP
        : rank;
  }

  private int takeStep() {
    int first =
        steps % STEPS_PER_ROTATION == 0 ? (int) (steps / STEPS_PER_ROTATION % kinds.size()) : 0;
    for (int i = 0; i < kinds.size(); i++) {
      int rank = kinds.get((first + i) % kinds.size()).getAsInt();
      if (rank != PASS) {
        return rank;
      }
    }
    return PASS;
  }

  @Override
  public void timerFires() {
    requests.look();
    causality.forgetStep(false);
  }
}
