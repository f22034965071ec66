package io.jfabric.cli.soak;

import io.jfabric.Job;
import io.jfabric.sim.Fault;
import io.jfabric.sim.Machine;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.SimulationException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;

/**
 * One seed of MPI messages on the simulator, during which one rank is cut off for a while. All
 * ranks follow one plan in order, so none waits for ever, and each receive knows the message that
 * is due.
 */
final class MpiTrial {
  private static final int MAX_OUTAGE_MICROS = 12_000;

  private enum Mode {
    STANDARD,
    SYNCHRONOUS,
    NON_BLOCKING
  }

  /** Its number in the plan is its tag. */
  private record Planned(
      int number, int from, int to, int length, Mode mode, boolean anySource, int pauseMicros) {
    int[] content() {
      return new SplittableRandom(number).ints(length).toArray();
    }

    @Override
    public String toString() {
      return "message " + number + " of " + length + " ints from rank " + from + " to rank " + to;
    }
  }

  private final long seed;
  private final Soak.Options options;
  private final Pulse pulse;
  private final Tally tally = new Tally();
  private final List<Planned> plan = new ArrayList<>();
  private final int victim;
  private final int outageAt;
  private final Duration outage;

  MpiTrial(long seed, Soak.Options options, Pulse pulse) {
    this.pulse = pulse;
    this.seed = seed;
    this.options = options;
    Dice dice = new Dice(seed);
    int ranks = options.endpoints();
    while (2L * plan.size() < options.operations()) {
      int from = dice.below(ranks);
      plan.add(
          new Planned(
              plan.size(),
              from,
              (from + 1 + dice.below(ranks - 1)) % ranks,
              dice.below(dice.oneOf(4, 4, 300, 10_000)),
              dice.oneOf(List.of(Mode.values())),
              dice.oneIn(3),
              dice.oneIn(20) ? dice.below(MAX_OUTAGE_MICROS) : 0));
    }
    outageAt = options.faults() ? dice.below(plan.size()) : -1;
    victim = dice.below(ranks);
    outage = Duration.ofNanos(1000L * dice.below(MAX_OUTAGE_MICROS));
  }

  Tally run() throws InterruptedException {
    try (Simulation simulation =
        Simulation.builder()
            .machine(seed % 2 == 0 ? Machine.gemini() : Machine.aries())
            .ranks(options.endpoints())
            .seed(seed)
            .recoverableFaults(options.faults())
            .build()) {
      simulation.run(job -> runRank(job, simulation));
    } catch (SimulationException e) {
      throw e.getCause() instanceof Violation violation
          ? violation
          : new Violation(String.valueOf(e.getMessage()));
    }
    return tally;
  }

  private void runRank(Job job, Simulation simulation) throws MPIException, InterruptedException {
    MPI.Init(new String[0]);
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    // Only a link that exists can be lost at both ends.
    int[] ones = new int[job.size()];
    Arrays.fill(ones, 1);
    int[] places = IntStream.range(0, job.size()).toArray();
    MPI.COMM_WORLD.allToAllv(ones, ones, places, MPI.INT, ones.clone(), ones, places, MPI.INT);
    job.barrier();

    Map<Planned, Request> sends = new LinkedHashMap<>();
    Thread repairer = null;
    for (Planned message : plan) {
      pulse.beat();
      if (message.number == outageAt && job.rank() == victim) {
        simulation.inject(Fault.partition(victim));
        tally.add(Tally.Item.FAULTS, 1);
        repairer = job.startThread("repair", () -> repairLater(job, simulation));
      }
      if (message.from == job.rank()) {
        job.sleep(Duration.ofNanos(1000L * message.pauseMicros));
        send(message, sends);
      } else if (message.to == job.rank()) {
        receive(message, message.anySource);
      }
    }
    for (Map.Entry<Planned, Request> send : sends.entrySet()) {
      try {
        send.getValue().waitFor();
      } catch (MPIException e) {
        checkFailure(send.getKey(), send.getKey().to, e);
      }
    }
    if (repairer != null) {
      job.join(repairer);
    }
    try {
      MPI.Finalize();
    } catch (MPIException e) {
      Violation.check(
          outageAt >= 0 && e.getErrorClass() == MPI.ERR_PROC_ABORTED,
          "Finalize",
          "failed with " + e.getMessage());
    }
  }

  private void repairLater(Job job, Simulation simulation) {
    try {
      job.sleep(outage);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    simulation.inject(Fault.repair());
  }

  private void send(Planned message, Map<Planned, Request> pending) {
    tally.add(Tally.Item.SENDS, 1);
    int[] data = message.content();
    try {
      switch (message.mode) {
        case STANDARD ->
            MPI.COMM_WORLD.send(data, data.length, MPI.INT, message.to, message.number);
        case SYNCHRONOUS ->
            MPI.COMM_WORLD.sSend(data, data.length, MPI.INT, message.to, message.number);
        case NON_BLOCKING ->
            pending.put(
                message,
                MPI.COMM_WORLD.iSend(data, data.length, MPI.INT, message.to, message.number));
      }
    } catch (MPIException e) {
      checkFailure(message, message.to, e);
    }
  }

  private void receive(Planned message, boolean anySource) {
    tally.add(Tally.Item.RECEIVES, 1);
    tally.count(Tally.Item.WILDCARDS, anySource);
    int[] data = new int[message.length];
    try {
      Status status =
          anySource
              ? MPI.COMM_WORLD.recv(data, data.length, MPI.INT, MPI.ANY_SOURCE, message.number)
              : MPI.COMM_WORLD.recv(data, data.length, MPI.INT, message.from, MPI.ANY_TAG);
      Violation.expect(
          message, "the number of the message received", status.getTag(), message.number);
      Violation.expect(message, "the source", status.getSource(), message.from);
      Violation.check(
          !status.isCancelled() && Arrays.equals(data, message.content()),
          message,
          "the data are wrong");
      tally.add(Tally.Item.BYTES, (long) Integer.BYTES * data.length);
    } catch (MPIException e) {
      if (anySource && e.getErrorClass() == MPI.ERR_PROC_ABORTED && !names(e, message.from)) {
        // Another rank is lost, and the message is still due.
        receive(message, false);
      } else {
        checkFailure(message, message.from, e);
      }
    }
  }

  private void checkFailure(Planned message, int peer, MPIException error) {
    boolean cutOff = outageAt >= 0 && (message.from == victim || message.to == victim);
    Violation.check(
        cutOff && error.getErrorClass() == MPI.ERR_PROC_ABORTED && names(error, peer),
        message,
        "failed with " + error.getMessage());
    tally.add(Tally.Item.FAILED_BY_FAULTS, 1);
  }

  private static boolean names(MPIException error, int rank) {
    return String.valueOf(error.getMessage()).contains("rank " + rank + " of MPI_COMM_WORLD");
  }
}
