package io.jfabric.cli.soak;

import io.jfabric.Fabric;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs seed after seed, until the last or the first that fails. */
final class Soak {
  static final String SIMULATOR = "gni-sim";

  private static final Logger LOG = LoggerFactory.getLogger(Soak.class);
  private static final long PROGRESS_NANOS = Duration.ofSeconds(30).toNanos();

  /** All that decides what a seed does. */
  record Options(
      String provider,
      long operations,
      int endpoints,
      int threads,
      boolean faults,
      int stallSeconds,
      boolean mpi) {
    boolean simulated() {
      return provider.equals(SIMULATOR);
    }

    String replay(long seed) {
      return "fabric soak --provider "
          + provider
          + " --seed "
          + seed
          + " --operations "
          + operations
          + " --endpoints "
          + endpoints
          + (simulated() ? "" : " --threads " + threads)
          + (mpi ? " --mpi" : "")
          + (faults ? "" : " --no-faults");
    }
  }

  /**
   * @param tally of the seeds that passed
   * @param failure the report on the seed after those, if it failed
   */
  record Outcome(long passed, Tally tally, Optional<String> failure) {}

  private final Options options;
  private final UnaryOperator<Fabric> decorate;
  private final Pulse pulse = new Pulse();
  private final Tally tally = new Tally();
  private final AtomicLong passed = new AtomicLong();

  /**
   * @param decorate stands between the soak and each fabric
   */
  Soak(Options options, UnaryOperator<Fabric> decorate) {
    this.options = options;
    this.decorate = decorate;
  }

  /** Runs once. What keeps a trial from starting is thrown. */
  Outcome run(long firstSeed, long seeds) throws InterruptedException, ExecutionException {
    FutureTask<Boolean> trials = new FutureTask<>(() -> runTrials(firstSeed, seeds));
    try {
      pulse.watch(pulse.start(trials), options.stallSeconds());
      trials.get();
      return new Outcome(seeds, tally, Optional.empty());
    } catch (Violation stuck) {
      return failed(firstSeed, stuck);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Violation violation) {
        return failed(firstSeed, violation);
      }
      throw e;
    }
  }

  private boolean runTrials(long firstSeed, long seeds) throws InterruptedException {
    List<Slabs> slabs = Stream.generate(Slabs::new).limit(options.endpoints()).toList();
    long loggedNanos = System.nanoTime();
    try {
      for (long done = 0; done < seeds; done++) {
        long seed = firstSeed + done;
        if (options.mpi()) {
          tally.addAll(new MpiTrial(seed, options, pulse).run());
        } else {
          tally.addAll(new Trial(seed, options, pulse).run(slabs, decorate));
          tally.addAll(new OrderingTrial(seed, options, pulse).run(decorate));
          new FloodTrial(seed, options, pulse).run(decorate);
        }
        passed.incrementAndGet();
        if (System.nanoTime() - loggedNanos >= PROGRESS_NANOS) {
          loggedNanos = System.nanoTime();
          LOG.info(
              "{} of {} seeds have passed, with {} operations",
              done + 1,
              seeds,
              tally.operations());
        }
      }
      return true;
    } finally {
      slabs.forEach(Slabs::close);
    }
  }

  private Outcome failed(long firstSeed, Violation violation) {
    long seed = firstSeed + passed.get();
    String report =
        "seed " + seed + " failed: " + violation.getMessage() + "\nreplay: " + options.replay(seed);
    return new Outcome(passed.get(), tally, Optional.of(report));
  }
}
