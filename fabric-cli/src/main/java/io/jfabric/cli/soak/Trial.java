package io.jfabric.cli.soak;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One seed: opens the stations, and takes them through rounds on one thread or several. */
final class Trial {
  /** Passes over an idle machine that outlast every nap and every receiver's patience. */
  private static final int QUIET_PASSES = 100;

  /** A trial with fewer operations than this has shorter rounds, so as to have several. */
  private static final long SHORT_RUN_OPERATIONS = 100_000;

  private final Soak.Options options;
  private final Pulse pulse;
  private final Dice dice;
  private final Setup setup;
  private final Tally tally = new Tally();
  private final @Nullable Weather weather;
  private final boolean endsWithABlow;
  private final List<Station> stations = new ArrayList<>();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final Phaser barrier;

  /** Written by the first thread between two barriers. Null when the trial is over. */
  private volatile @Nullable Round round;

  Trial(long seed, Soak.Options options, Pulse pulse) {
    this.options = options;
    this.pulse = pulse;
    dice = new Dice(seed);
    setup = new Setup(dice.fork(), options);
    Dice weatherDice = dice.fork();
    weather = options.simulated() ? new Weather(seed, weatherDice, options, tally) : null;
    endsWithABlow = !dice.oneIn(3) && options.simulated() && options.faults();
    barrier = new Phaser(options.threads());
  }

  /**
   * @param decorate stands between the soak and each fabric
   * @throws Violation with the whole report
   */
  Tally run(List<Slabs> slabs, UnaryOperator<Fabric> decorate) throws InterruptedException {
    try {
      Hints hints = setup.hints(options.provider());
      for (int index = 0; index < setup.endpoints; index++) {
        Fabric fabric =
            weather == null ? Fabric.open(hints) : weather.simulation.openFabric(index, hints);
        stations.add(
            new Station(index, setup, decorate.apply(fabric), slabs.get(index), dice.fork()));
      }
      stations.forEach(station -> station.meet(stations));
      runLanes();
    } finally {
      close();
    }
    if (!failures.isEmpty()) {
      throw report();
    }
    stations.forEach(station -> tally.addAll(station.tally));
    return tally;
  }

  private void runLanes() throws InterruptedException {
    List<Thread> others = new ArrayList<>();
    for (int lane = 1; lane < options.threads(); lane++) {
      int number = lane;
      others.add(pulse.start(() -> runLane(number)));
    }
    runLane(0);
    for (Thread other : others) {
      other.join();
    }
  }

  private void runLane(int lane) {
    List<Station> own =
        stations.stream().filter(station -> station.index % options.threads() == lane).toList();
    try {
      for (Round now = nextRound(lane); now != null; now = nextRound(lane)) {
        if (!runRound(now, own)) {
          return;
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      failures.add(e);
      barrier.forceTermination();
    }
  }

  private @Nullable Round nextRound(int lane) {
    if (lane == 0) {
      Round last = round;
      long left =
          options.operations()
              - stations.stream().mapToLong(station -> station.tally.operations()).sum();
      int number = last == null ? 0 : last.number + 1;
      boolean shortRun = options.operations() < SHORT_RUN_OPERATIONS;
      if (last != null && (last.victim >= 0 || (left <= 0 && !endsWithABlow))) {
        round = null;
      } else if (left <= 0) {
        long extra = Math.min(options.operations(), SHORT_RUN_OPERATIONS);
        round = new Round(number, dice.fork(), setup, extra, true, dice.below(setup.endpoints));
      } else {
        round = new Round(number, dice.fork(), setup, left, shortRun, -1);
      }
    }
    return meet() ? round : null;
  }

  /** Returns false if another thread has failed. */
  private boolean runRound(Round now, List<Station> own) throws InterruptedException {
    own.forEach(station -> station.plan(now));
    if (!meet()) {
      return false;
    }
    own.forEach(Station::begin);
    drive(now, own);
    if (barrier.isTerminated()) {
      return false;
    }
    List<Station> living = own.stream().filter(station -> !station.dead).toList();
    living.forEach(station -> station.sender.finishRound());
    if (!meet()) {
      return false;
    }
    living.forEach(station -> station.judge(weather == null || weather.completedSendsArrive()));
    return meet();
  }

  private boolean meet() {
    return barrier.arriveAndAwaitAdvance() >= 0;
  }

  private void drive(Round now, List<Station> own) throws InterruptedException {
    int idlePasses = 0;
    int quietPasses = 0;
    while (now.settled.get() < stations.size()) {
      if (pulse.hasStopped()) {
        throw stall("for " + options.stallSeconds() + " s", own);
      }
      if (barrier.isTerminated()) {
        return;
      }
      if (weather != null) {
        weather.blow(now, stations);
      }
      boolean active = false;
      for (Station station : own) {
        active |= station.step();
      }
      if (active) {
        pulse.beat();
        idlePasses = 0;
        quietPasses = 0;
        if (weather != null) {
          weather.stir();
        }
      } else if (weather == null) {
        rest(own, ++idlePasses);
      } else if (weather.advance(++idlePasses)) {
        quietPasses = 0;
      } else if (!now.fellIdle) {
        now.fellIdle = true;
      } else if (++quietPasses > QUIET_PASSES) {
        if (now.victim < 0 || now.abandoned || !sendersAreDone()) {
          throw stall("and the simulated machine is idle", own);
        }
        now.abandoned = true;
        quietPasses = 0;
      }
    }
  }

  private boolean sendersAreDone() {
    return stations.stream().allMatch(station -> station.dead || station.sender.isDone());
  }

  private static void rest(List<Station> own, int idlePasses) throws InterruptedException {
    if (own.size() == 1) {
      own.getFirst().await();
    } else if (idlePasses > QUIET_PASSES) {
      LockSupport.parkNanos(50_000);
    }
  }

  private static Violation stall(String how, List<Station> own) {
    return new Violation(
        "stalled: no operation began or ended "
            + how
            + own.stream().map(Station::describeStall).collect(Collectors.joining()));
  }

  private void close() {
    for (Station station : stations) {
      try {
        if (station.dead) {
          station.slabs.wipe();
        } else {
          station.close();
        }
      } catch (RuntimeException e) {
        failures.add(e);
      }
      pulse.beat();
    }
    if (weather != null) {
      weather.close();
    }
  }

  private Violation report() {
    Round last = round;
    StringJoiner text = new StringJoiner("\n");
    for (Throwable failure : failures) {
      text.add(failure instanceof Violation ? failure.getMessage() : Pulse.traceOf(failure));
    }
    text.add(
        (last == null ? "at the close" : "in round " + last.number)
            + (weather == null ? "" : " on " + weather)
            + ", with "
            + setup);
    return new Violation(text.toString());
  }
}
