package io.jfabric.cli.perf;

import static java.util.Objects.requireNonNull;

import io.jfabric.Threading;
import io.jfabric.cli.machine.MachineOptions;
import io.jfabric.cli.provider.ProviderName;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fabric perf}. */
@Command(
    name = "perf",
    sortOptions = false,
    description = "Makes one measurement. The last line of its output is the bare number.")
public final class PerfCommand implements Callable<Integer> {
  private static final long MAX_BYTES = 1L << 30;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--provider",
      paramLabel = "P",
      converter = ProviderName.class,
      description = "The provider (default: gni-sim).")
  private String provider = Plan.SIMULATOR;

  @Option(
      names = "--test",
      paramLabel = "T",
      description = "One of ${COMPLETION-CANDIDATES} (default: latency).")
  private Plan.Test test = Plan.Test.LATENCY;

  @Option(
      names = "--bytes",
      paramLabel = "N",
      converter = SizeConverter.class,
      description = "The size of a message, as in 4096, 4k or 1M (default: 8).")
  private long bytes = 8;

  @Option(
      names = "--api",
      paramLabel = "A",
      description = "fabric (the default) or mpi. Collectives always go through MPI.")
  private Plan.Api api = Plan.Api.FABRIC;

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "RANKS",
      description = "The number of ranks (default: 2). Tests between two ranks run in pairs.")
  private @Nullable Integer ranks;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description =
          "How long to measure, after the warm-up (default: 1). On gni-sim, the most virtual time.")
  private double seconds = 1;

  @Option(
      names = "--threading",
      paramLabel = "MODEL",
      description = "domain (the default) or safe.")
  private Threading threading = Threading.DOMAIN;

  @Option(
      names = "--buffers",
      paramLabel = "KIND",
      description = "native (the default), doubles for double[], or allocated for Domain.allocate.")
  private Plan.Buffers buffers = Plan.Buffers.NATIVE;

  @Option(
      names = "--polluted",
      description = "First uses every provider and every kind of segment in each rank's JVM.")
  private boolean polluted;

  @Option(
      names = "--percentiles",
      description =
          "Also times each round of a second run, for the 50th, 99th and 99.9th percentiles.")
  private boolean percentiles;

  @Option(
      names = "--cold",
      description =
          "Measures what a short job sees: fixed repeat counts, and no waiting for the JIT compiler.")
  private boolean cold;

  @Mixin private MachineOptions machine = new MachineOptions();

  public PerfCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    int count = ranks != null ? ranks : machine.ranksOr(2);
    Plan plan =
        new Plan(
            provider,
            count,
            Runtime.getRuntime().availableProcessors(),
            test,
            test.isCollective() ? Plan.Api.MPI : api,
            test == Plan.Test.BARRIER ? 0 : bytes,
            false,
            seconds,
            threading,
            buffers,
            polluted,
            percentiles,
            cold);
    check(plan);
    return Ranks.run(plan, machine, requireNonNull(spec).commandLine());
  }

  private void check(Plan plan) {
    int count = plan.ranks();
    require(
        seconds > 0 && seconds <= 86_400,
        "--seconds cannot be " + seconds + ": give more than 0 and at most 86400");
    require(bytes <= MAX_BYTES, "--bytes " + bytes + " is past the limit of 1GiB");
    require(
        count >= (test.isCollective() ? 1 : 2),
        "-n "
            + count
            + " is too few: "
            + test
            + " needs at least "
            + (test.isCollective() ? 1 : 2));
    require(
        !test.isPairwise() || count % 2 == 0,
        test + " runs in pairs, so -n must be even, not " + count);
    require(
        test != Plan.Test.ALLREDUCE || bytes % Double.BYTES == 0,
        "allreduce sums doubles, so --bytes must be a multiple of 8, not " + bytes);
    require(
        test != Plan.Test.FETCH_ADD || (bytes > 0 && bytes % Long.BYTES == 0),
        "fetch-add works on 64-bit integers, so --bytes must be 8 or a multiple of it, not "
            + bytes);
    require(
        test != Plan.Test.ALLTOALL || bytes * count <= MAX_BYTES,
        "alltoall of "
            + bytes
            + " bytes to each of "
            + count
            + " ranks is past the limit of 1GiB a rank");
    require(
        !polluted || !plan.simulated(),
        "--polluted changes real time alone, so it means nothing on " + provider);
    require(
        !cold || !plan.simulated(),
        "--cold changes real time alone, so it means nothing on " + provider);
    if (plan.simulated()) {
      checkMemory(plan);
    }
    if (plan.api() == Plan.Api.MPI) {
      require(!test.isOneSided(), test + " has no form with --api mpi: leave that option out");
      require(
          buffers != Plan.Buffers.ALLOCATED,
          "MPI has no --buffers allocated: give native or doubles");
      require(
          buffers != Plan.Buffers.DOUBLES || bytes % Double.BYTES == 0,
          "through MPI a double[] holds whole doubles, so --bytes must be a multiple of 8, not "
              + bytes);
    }
  }

  /** The ranks of a simulation share this JVM, whose heap size also limits native buffers. */
  private static void checkMemory(Plan plan) {
    long ranks = plan.ranks();
    long buffers =
        switch (plan.test()) {
          case ALLTOALL -> 2 * ranks * ranks;
          case ALLREDUCE -> 3 * ranks; // The algorithm needs one of its own.
          case RING -> plan.buffers() == Plan.Buffers.ALLOCATED ? 3 * ranks : 3; // Else shared.
          default -> plan.test().isOneSided() ? 3 * ranks / 2 : 2 * ranks;
        };
    long neededMebibytes = Math.ceilDiv(buffers * plan.bytes(), 1 << 20);
    long limitMebibytes = Runtime.getRuntime().maxMemory() >> 20;
    require(
        neededMebibytes <= limitMebibytes,
        plan.test()
            + " of "
            + plan.bytes()
            + " bytes on "
            + ranks
            + " simulated ranks needs "
            + neededMebibytes
            + " MiB of buffers in all, past this JVM's limit of "
            + limitMebibytes
            + " MiB: lower -n or --bytes, or raise -Xmx in JAVA_TOOL_OPTIONS");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
