package io.jfabric.cli.soak;

import static java.util.Objects.requireNonNull;

import io.jfabric.cli.provider.ProviderName;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fabric soak}. */
@Command(
    name = "soak",
    sortOptions = false,
    description =
        "Runs seeded random traffic among many endpoints, and checks that nothing is lost or hangs.")
public final class SoakCommand implements Callable<Integer> {
  private static final int MAX_ENDPOINTS = 64;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--provider",
      paramLabel = "P",
      converter = ProviderName.class,
      description = "The provider (default: gni-sim).")
  private String provider = Soak.SIMULATOR;

  @Option(names = "--seed", paramLabel = "S", description = "The first seed (default: 0).")
  private long seed;

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "How many to run (default: 100, or 1 with --seed).")
  private @Nullable Long seeds;

  @Option(
      names = "--operations",
      paramLabel = "N",
      description = "The least that each seed posts (default: 2000).")
  private long operations = 2000;

  @Option(names = "--endpoints", paramLabel = "N", description = "From 2 to 64 (default: 6).")
  private int endpoints = 6;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The threads that share the endpoints (default: 2; on gni-sim always 1).")
  private @Nullable Integer threads;

  @Option(names = "--no-faults", description = "Leaves out the simulator's faults.")
  private boolean noFaults;

  @Option(
      names = "--mpi",
      description = "Runs MPI messages across an outage instead; on gni-sim only.")
  private boolean mpi;

  @Option(
      names = "--stall-seconds",
      paramLabel = "S",
      description = "How long nothing may happen before the seed fails (default: 30).")
  private int stallSeconds = 30;

  public SoakCommand() {}

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    boolean simulated = provider.equals(Soak.SIMULATOR);
    boolean seedGiven =
        requireNonNull(spec).commandLine().getParseResult().hasMatchedOption("--seed");
    long seedCount = seeds != null ? seeds : seedGiven ? 1 : 100;
    int threadCount = threads != null ? threads : simulated ? 1 : 2;
    requireRange("--seeds", seedCount, 1, Integer.MAX_VALUE);
    requireRange("--operations", operations, 1, Long.MAX_VALUE);
    requireRange("--endpoints", endpoints, 2, MAX_ENDPOINTS);
    requireRange("--threads", threadCount, 1, simulated ? 1 : endpoints);
    requireRange("--stall-seconds", stallSeconds, 1, Integer.MAX_VALUE);
    if (mpi && !simulated) {
      throw new IllegalArgumentException(
          "--mpi needs the simulator's faults: leave out --provider " + provider);
    }
    Soak.Options options =
        new Soak.Options(
            provider, operations, endpoints, threadCount, !noFaults, stallSeconds, mpi);
    Soak.Outcome outcome = new Soak(options, fabric -> fabric).run(seed, seedCount);
    PrintWriter out = spec.commandLine().getOut();
    out.println("operations " + outcome.tally().operations());
    for (Tally.Item item : Tally.Item.values()) {
      out.println(item.label() + " " + outcome.tally().get(item));
    }
    outcome.failure().ifPresent(out::println);
    out.println("passed " + outcome.passed() + " of " + seedCount);
    out.flush();
    return outcome.failure().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static void requireRange(String option, long value, long least, long most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          option
              + " "
              + value
              + " is out of range: give "
              + (least == most ? "" + least : "a number from " + least + " to " + most));
    }
  }
}
