package io.jfabric.cli.soak;

import io.jfabric.sim.Fault;
import io.jfabric.sim.Machine;
import io.jfabric.sim.Simulation;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * A trial's simulated machine and its faults. Delays, holds and slow links come and go throughout;
 * in a round with a victim, one blow strikes that makes operations fail.
 */
final class Weather implements AutoCloseable {
  private static final int PASSES_BETWEEN_FAULTS = 40;

  private static final int MAX_STRIDE_NANOS = 50_000;

  private enum Blow {
    KILL,
    PARTITION,
    TRANSACTION_ERRORS,
    ABORT
  }

  private record Relief(Duration time, Fault fault) {}

  final Simulation simulation;

  private final Dice dice;
  private final boolean faulty;
  private final Tally tally;
  private final Blow blow;
  private final PriorityQueue<Relief> reliefs =
      new PriorityQueue<>(Comparator.comparing(Relief::time));
  private int passesUntilBlow;
  private String struck = "";

  Weather(long seed, Dice dice, Soak.Options options, Tally tally) {
    this.dice = dice;
    this.tally = tally;
    faulty = options.faults();
    blow = dice.oneOf(List.of(Blow.values()));
    passesUntilBlow = 1 + dice.below(dice.oneOf(4, 30, 100));
    simulation =
        Simulation.builder()
            .machine(dice.oneIn(2) ? Machine.gemini() : Machine.aries())
            .ranks(options.endpoints())
            .ranksPerNode(dice.oneOf(1, 1, 2))
            .seed(seed)
            .recoverableFaults(faulty && !dice.oneIn(4))
            .singleThreaded(true)
            .build();
  }

  /** An abort drops what is on its way to the endpoint that aborts. */
  boolean completedSendsArrive() {
    return blow != Blow.ABORT;
  }

  /** Called once for every pass over the stations. */
  void blow(Round round, List<Station> stations) {
    while (!reliefs.isEmpty() && reliefs.element().time().compareTo(simulation.now()) <= 0) {
      simulation.inject(reliefs.remove().fault());
    }
    if (round.victim >= 0 && --passesUntilBlow == 0) {
      strike(stations.get(round.victim), stations);
    }
  }

  /** Called after a pass in which something happened, so that a stalled run falls silent. */
  void stir() {
    int from = dice.below(simulation.ranks());
    int to = dice.below(simulation.ranks());
    if (!faulty || from == to || !dice.oneIn(PASSES_BETWEEN_FAULTS)) {
      return;
    }
    switch (dice.below(3)) {
      case 0 -> inflict(Fault.hold(from, to), Fault.release(from, to), 200);
      case 1 ->
          inflict(
              Fault.delay(from, to, Duration.ofNanos(1 + dice.below(50_000))),
              Fault.delay(from, to, Duration.ZERO),
              200);
      default -> {
        // Nodes that are this far apart share no router on either machine.
        if (Math.abs(simulation.nodeOf(from) - simulation.nodeOf(to)) >= 4) {
          inflict(Fault.slowLink(from, to, 2 + dice.below(30)), Fault.slowLink(from, to, 1), 200);
        }
      }
    }
  }

  private void inflict(Fault fault, Fault relief, int maxMicros) {
    simulation.inject(fault);
    reliefs.add(new Relief(simulation.now().plusNanos(1000L * dice.below(maxMicros)), relief));
    tally.add(Tally.Item.FAULTS, 1);
  }

  private void strike(Station victim, List<Station> stations) {
    Station other =
        stations.get((victim.index + 1 + dice.below(stations.size() - 1)) % stations.size());
    struck = ", after " + blow + " struck " + victim + " at " + simulation.now();
    tally.add(Tally.Item.FAULTS, blow == Blow.PARTITION ? 0 : 1);
    switch (blow) {
      case KILL -> {
        simulation.inject(Fault.kill(victim.index));
        victim.dead = true;
      }
      case PARTITION -> inflict(Fault.partition(victim.index), Fault.repair(), 12_000);
      case TRANSACTION_ERRORS -> {
        simulation.inject(Fault.transactionErrors(victim.index, other.index, 1 + dice.below(12)));
        simulation.inject(Fault.transactionErrors(other.index, victim.index, 1 + dice.below(12)));
      }
      case ABORT -> victim.endpoint.abort(victim.peerOf(other));
    }
  }

  /** Moves time on after a pass in which nothing happened. Returns false if nothing is to come. */
  boolean advance(int idlePasses) {
    if (simulation.step()) {
      // A long transfer has many events that no endpoint sees.
      simulation.runFor(Duration.ofNanos(Math.min(100L * idlePasses, MAX_STRIDE_NANOS)));
      return true;
    }
    if (reliefs.isEmpty()) {
      return false;
    }
    Duration wait = reliefs.element().time().minus(simulation.now());
    simulation.runFor(wait.isNegative() ? Duration.ZERO : wait);
    return true;
  }

  @Override
  public void close() {
    simulation.close();
  }

  @Override
  public String toString() {
    return simulation.machine().name() + struck;
  }
}
