package io.jfabric.cli.perf;

import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Times a workload in phases. Each is prepared and checked outside the clock and lasts as long as
 * its slowest rank took, so that all ranks decide alike on the next.
 */
final class Stopwatch {
  private static final long WARM_UP_PHASE_NANOS = 60_000_000;
  private static final int QUIET_PHASES = 4;
  private static final double STEADY = 0.9;
  private static final int MAX_GROWTH = 16;
  private static final int MAX_SAMPLES = 1 << 21;

  private final Job job;
  private final Team team;
  private final @Nullable Jvm jvm;
  private int phases;

  /** Some rounds, with the bytes that this rank allocated on the heap during them. */
  record Timing(long rounds, long nanos, long allocatedBytes) {
    double nanosPerRound() {
      return Math.max(nanos, 1) / (double) rounds;
    }

    long roundsIn(double nanosWanted) {
      return Math.max(1, (long) (nanosWanted / nanosPerRound()));
    }
  }

  /** A simulation has no use for the JVM's figures. */
  Stopwatch(Job job, Team team, @Nullable Jvm jvm) {
    this.job = job;
    this.team = team;
    this.jvm = jvm;
  }

  /**
   * Runs until some phases in a row gave no compiler work and were no faster, or the time is up.
   */
  Timing warmUp(Workload workload, Duration limit) throws InterruptedException {
    long start = job.nanoTime();
    Timing last = time(workload, 1);
    double best = last.nanosPerRound();
    int quiet = 0;
    while (quiet < QUIET_PHASES && team.max(job.nanoTime() - start) < limit.toNanos()) {
      last = next(workload, last, WARM_UP_PHASE_NANOS);
      boolean compiled = anyCompilerWorked();
      boolean faster = last.nanosPerRound() < STEADY * best;
      best = Math.min(best, last.nanosPerRound());
      quiet = compiled || faster || last.nanos < WARM_UP_PHASE_NANOS / 2 ? 0 : quiet + 1;
    }
    return last;
  }

  private boolean anyCompilerWorked() throws InterruptedException {
    return team.max(requireNonNull(jvm).yieldToCompiler() ? 1 : 0) > 0;
  }

  /**
   * Measures after a warm-up. A long phase can make more code hot, and the compiler then takes a
   * rank's core, so such a phase counts as warm-up too. The last one stands, fast or slow.
   */
  Timing measureWarm(Workload workload, Duration warmUpLimit, double nanos)
      throws InterruptedException {
    long start = job.nanoTime();
    Timing last = measure(workload, warmUp(workload, warmUpLimit), nanos);
    while (anyCompilerWorked() && team.max(job.nanoTime() - start) < warmUpLimit.toNanos()) {
      last = measure(workload, last, nanos);
    }
    return last;
  }

  /**
   * Runs longer and longer phases until one lasts about as long as wanted, and returns that one.
   */
  private Timing measure(Workload workload, Timing trial, double nanos)
      throws InterruptedException {
    Timing last = trial;
    do {
      last = next(workload, last, nanos);
    } while (last.nanos < nanos / 2 && last.roundsIn(nanos) > last.rounds);
    return last;
  }

  /** The middle one of three such phases, for those so short that one pause would spoil them. */
  Timing measureMedian(Workload workload, double nanos) throws InterruptedException {
    Timing first = measure(workload, time(workload, 1), nanos);
    requireNonNull(jvm).yieldToCompiler();
    Timing[] timings = {first, time(workload, first.rounds), time(workload, first.rounds)};
    Arrays.sort(timings, Comparator.comparingLong(Timing::nanos));
    return timings[1];
  }

  private Timing next(Workload workload, Timing last, double nanos) throws InterruptedException {
    long rounds = last.roundsIn(nanos);
    // A short phase says too little about a long one.
    return time(
        workload,
        last.nanos < WARM_UP_PHASE_NANOS / 10
            ? Math.min(rounds, MAX_GROWTH * last.rounds)
            : rounds);
  }

  Timing time(Workload workload, long rounds) throws InterruptedException {
    int phase = begin(workload);
    long allocated = jvm == null ? 0 : jvm.allocatedBytes();
    long start = job.nanoTime();
    repeat(workload, rounds);
    workload.drain();
    long nanos = job.nanoTime() - start;
    allocated = jvm == null ? 0 : jvm.allocatedBytes() - allocated;
    workload.check(phase);
    return new Timing(rounds, team.max(nanos), allocated);
  }

  private static void repeat(Workload workload, long rounds) throws InterruptedException {
    for (long round = 0; round < rounds; round++) {
      workload.round();
    }
  }

  /**
   * The time of each of some rounds on this rank, ascending. Each includes one reading of the
   * clock.
   */
  long[] sample(Workload workload, long rounds) throws InterruptedException {
    long[] samples = new long[(int) Math.min(rounds, MAX_SAMPLES)];
    int phase = begin(workload);
    long before = job.nanoTime();
    for (int i = 0; i < samples.length; i++) {
      workload.round();
      long after = job.nanoTime();
      samples[i] = after - before;
      before = after;
    }
    workload.drain();
    workload.check(phase);
    Arrays.sort(samples);
    return samples;
  }

  /** Ranks leave a meeting at different times, and one round outside the clock lines them up. */
  private int begin(Workload workload) throws InterruptedException {
    int phase = phases++;
    workload.prepare(phase);
    team.max(0);
    workload.round();
    workload.drain();
    return phase;
  }
}
