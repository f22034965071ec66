package io.jfabric.cli.perf;

import io.jfabric.FabricException;
import io.jfabric.Job;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What each rank does. Rank 0 writes the results. */
public final class Rank {
  private static final double MAX_WARM_UP_SECONDS = 45;
  private static final double MAX_WARM_UP_SHARE = 20;
  private static final Duration SWEEP_WARM_UP = Duration.ofSeconds(3);
  private static final long[] SWEEP_WARM_UP_BYTES = {
    0, 1, 2, 4, 8, 16, 32, 64, 256, 1 << 10, 4 << 10, 16 << 10, 32 << 10, 128 << 10
  };

  /** Virtual time has no noise, and a simulated round costs real time, so few are run. */
  private static final long MAX_SIMULATED_MESSAGES = 4096;

  private static final long MAX_SIMULATED_BYTES = 128 << 20;
  private static final long MIN_SIMULATED_ROUNDS = 3;

  /** The repeat counts that MPI benchmarks commonly use. A tenth as many rounds go before. */
  private static final long COLD_ROUNDS = 10_000;

  private static final long COLD_LONG_BYTES = 8 << 10;
  private static final long COLD_ROUNDS_PER_WINDOW = 50;

  private final Plan plan;
  private final Job job;
  private final PrintWriter out;
  private final Team team;
  private final Stopwatch stopwatch;

  private Rank(Plan plan, PrintWriter out) throws InterruptedException {
    this.plan = plan;
    this.job = Job.current();
    this.out = job.rank() == 0 ? out : new PrintWriter(Writer.nullWriter());
    this.team = plan.api() == Plan.Api.MPI ? new MpiTeam(plan, job) : new FabricTeam(plan, job);
    this.stopwatch = new Stopwatch(job, team, plan.simulated() ? null : new Jvm());
  }

  /** A rank on a real provider. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Plan plan = Plan.fromArguments(arguments);

    try {
      if (plan.polluted()) {
        Pollution.pollute();
      }
      run(plan, new PrintWriter(System.out, true, StandardCharsets.UTF_8));
    } catch (FabricException | IllegalStateException | IllegalArgumentException e) {
      Job.current().abort(1, String.valueOf(e.getMessage()));
    }
  }

  static void run(Plan plan, PrintWriter out) throws InterruptedException {
    Rank rank = new Rank(plan, out);
    if (plan.sweep()) {
      rank.sweep();
    } else {
      rank.measureOne();
    }
  }

  private void measureOne() throws InterruptedException {
    Plan.Test test = plan.test();
    Workload workload = team.workload(plan.bytes());
    Stopwatch.Timing timing = measure(workload);
    long[] samples = plan.percentiles() ? stopwatch.sample(workload, timing.rounds()) : new long[0];
    long allocatedBytes = team.max(timing.allocatedBytes());
    team.leave();
    print(
        "# %s of %d B on %s: %d ranks, %s API, %s threading, %s buffers%s",
        test,
        plan.bytes(),
        plan.provider(),
        job.size(),
        lower(plan.api()),
        lower(plan.threading()),
        lower(plan.buffers()),
        (plan.polluted() ? ", polluted JVM" : "") + (plan.cold() ? ", cold" : ""));
    print(
        "# %d rounds in %.6f s%s, data verified",
        timing.rounds(), timing.nanos() / 1e9, plan.simulated() ? " of virtual time" : "");
    if (!plan.simulated()) {
      print(
          "# %.2f B allocated an operation",
          (double) allocatedBytes / timing.rounds() / test.operationsPerRound());
    }
    if (plan.percentiles()) {
      int share = test.isRate() ? 1 : test.operationsPerRound();
      print(
          "# percentiles, %s: p50 %d p99 %d p99.9 %d",
          test.isRate() ? "ns a round" : test.unit,
          percentile(samples, 0.5) / share,
          percentile(samples, 0.99) / share,
          percentile(samples, 0.999) / share);
    }
    print("# %s:", test.unit);
    print("%.0f", test.figure(timing.nanosPerRound(), plan.bytes(), job.size()));
  }

  private Stopwatch.Timing measure(Workload workload) throws InterruptedException {
    if (plan.simulated()) {
      return simulate(workload, plan.bytes());
    }
    if (!plan.cold()) {
      return stopwatch.measureWarm(workload, warmUpLimit(), plan.seconds() * 1e9);
    }
    long rounds = plan.bytes() > COLD_LONG_BYTES ? COLD_ROUNDS / 10 : COLD_ROUNDS;
    if (plan.test().operationsPerRound() == Plan.WINDOW) {
      rounds /= COLD_ROUNDS_PER_WINDOW;
    }
    stopwatch.time(workload, rounds / 10);
    return stopwatch.time(workload, rounds);
  }

  /** Each rank has its own compiler, and ranks that share a core share its time too. */
  private Duration warmUpLimit() {
    double seconds = MAX_WARM_UP_SHARE * plan.seconds() * Math.ceilDiv(plan.ranks(), plan.cores());
    return Duration.ofMillis((long) (1e3 * Math.min(MAX_WARM_UP_SECONDS, seconds)));
  }

  private void sweep() throws InterruptedException {
    print("# ping-pong on %s%s", plan.provider(), plan.simulated() ? ", in virtual time" : "");
    print("%10s %14s %12s", "bytes", "one-way us", "MB/s");
    if (!plan.simulated()) {
      List<Workload> sizes = new ArrayList<>();
      for (long bytes : SWEEP_WARM_UP_BYTES) {
        sizes.add(team.workload(bytes));
      }
      stopwatch.warmUp(new Medley(sizes), SWEEP_WARM_UP);
    }
    for (long bytes = 0; bytes <= plan.bytes(); bytes = Math.max(1, 2 * bytes)) {
      Workload workload = team.workload(bytes);
      Stopwatch.Timing timing =
          plan.simulated()
              ? simulate(workload, bytes)
              : stopwatch.measureMedian(workload, plan.seconds() * 1e9);
      double nanos = plan.test().figure(timing.nanosPerRound(), bytes, job.size());
      print("%10d %14.3f %12.1f", bytes, nanos / 1e3, bytes * 1e3 / nanos);
    }
    team.leave();
    print("# data verified at every size");
  }

  /** The first phase sets up channels and fills caches, and shows how many rounds fit the time. */
  private Stopwatch.Timing simulate(Workload workload, long bytes) throws InterruptedException {
    long perRank =
        plan.test() == Plan.Test.ALLTOALL ? job.size() : plan.test().operationsPerRound();
    long messages = perRank * Math.max(1, job.size() / 2);
    long affordable =
        Math.min(
                MAX_SIMULATED_MESSAGES,
                (plan.sweep() ? MAX_SIMULATED_BYTES / 8 : MAX_SIMULATED_BYTES) / Math.max(bytes, 1))
            / messages;
    Stopwatch.Timing trial = stopwatch.time(workload, 1);
    return stopwatch.time(
        workload,
        Math.min(Math.max(affordable, MIN_SIMULATED_ROUNDS), trial.roundsIn(plan.seconds() * 1e9)));
  }

  /** By nearest rank. */
  static long percentile(long[] ascending, double fraction) {
    return ascending[(int) Math.ceil(fraction * ascending.length) - 1];
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among our dependencies.
  private void print(String format, Object... values) {
    out.println(String.format(Locale.ROOT, format, values));
    out.flush();
  }
}
