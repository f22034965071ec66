package io.jfabric.cli.sim;

import static java.util.Objects.requireNonNull;

import io.jfabric.cli.launch.ProgramOptions;
import io.jfabric.cli.launch.Relaunch;
import io.jfabric.cli.machine.MachineOptions;
import io.jfabric.internal.Text;
import io.jfabric.launch.MainMethod;
import io.jfabric.launch.Program;
import io.jfabric.launch.load.ProgramClasses;
import io.jfabric.launch.load.RankCalls;
import io.jfabric.sim.FaultScript;
import io.jfabric.sim.Simulation;
import io.jfabric.testkit.check.Failure;
import io.jfabric.testkit.check.Run;
import io.jfabric.testkit.check.Trial;
import io.jfabric.testkit.check.Weather;
import io.jfabric.tools.picture.Page;
import io.jfabric.tools.picture.Recording;
import io.jfabric.tools.picture.Trace;
import io.jfabric.tools.watch.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fabric sim}. Standard output is the program's alone. */
@Command(
    name = "sim",
    sortOptions = false,
    description = "Runs a program's ranks on a simulated machine, checks it and predicts its time.")
public final class SimCommand implements Callable<Integer> {
  private static final int MAX_RANKS_CHECKED_BY_DEFAULT = 256;
  private static final int MAX_FAULT_FILE_BYTES = 1 << 20;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = {"-n", "-np", "--ranks"},
      required = true,
      paramLabel = "RANKS",
      description = "How many ranks to simulate.")
  private int ranks;

  @Mixin private MachineOptions machine = new MachineOptions();

  @Option(
      names = "--seeds",
      paramLabel = "K",
      description = "Tries K seeds from --seed on, and stops at the first that fails.")
  private int seeds = 1;

  @Option(names = "--jitter", description = "Delays transfers at random, as the seed has it.")
  private boolean jitter;

  @Option(
      names = "--hostile",
      description =
          "Does whatever the standards allow: jitter, no buffering of sends, any wildcard match,"
              + " late remote writes, full queues.")
  private boolean hostile;

  @Option(
      names = "--fault",
      paramLabel = "'TIME VERB RANK...'",
      description = "A fault, such as '50us kill 2' or '0 delay 0 1 1ms'. May be repeated.")
  private List<String> faults = new ArrayList<>();

  @Option(names = "--faults", paramLabel = "FILE", description = "A file of faults, one a line.")
  private @Nullable Path faultFile;

  @Option(
      names = "--checks",
      negatable = true,
      description = "Looks for misuse (default: up to 256 ranks, or with --hostile or --strict).")
  private @Nullable Boolean checks;

  @Option(names = "--strict", description = "Fails on warnings too, such as objects left open.")
  private boolean strict;

  @Option(names = "--twice", description = "Runs each seed twice, and fails if the runs differ.")
  private boolean twice;

  @Option(names = "--no-shrink", description = "Does not rerun a failure to find what it needs.")
  private boolean noShrink;

  @Option(
      names = "--shared-statics",
      description = "Loads the program once for all ranks, for very large runs.")
  private boolean sharedStatics;

  @Option(
      names = "--cpu-time",
      description = "Charges the time that the program's own code takes here. Runs then differ.")
  private boolean cpuTime;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Writes a page about the run.")
  private @Nullable Path report;

  @Option(names = "--trace", paramLabel = "FILE.json", description = "Writes a trace for Perfetto.")
  private @Nullable Path trace;

  @Mixin private ProgramOptions options = new ProgramOptions();

  public SimCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkOptions();
    Simulation.Builder builder = machine.builder(ranks);
    FaultScript script = script();
    long firstSeed;
    try (Simulation checked = builder.faults(script).build()) {
      firstSeed = checked.seed();
    }
    List<String> jvmOptions = options.jvmOptions(null);
    if (!jvmOptions.isEmpty() && !Relaunch.hasHappened()) {
      return Relaunch.with(requireNonNull(spec), jvmOptions, Map.of());
    }
    try (Program program = options.resolve();
        URLClassLoader source = program.newLoader()) {
      Trial trial = trialOf(builder, program.mainClass(), source);
      trial.faults = script;
      Run run = runSeeds(trial, firstSeed);
      conclude(run, trial, program.mainClass());
      return run.failure().isPresent() ? ExitCode.SOFTWARE : ExitCode.OK;
    }
  }

  private void checkOptions() {
    if (seeds < 1) {
      throw new IllegalArgumentException("--seeds cannot be " + seeds + ": give 1 or more");
    }
    if (twice && cpuTime) {
      throw new IllegalArgumentException(
          "--twice cannot go with --cpu-time, under which no two runs are the same: drop one");
    }
    for (Path file : Stream.of(report, trace).filter(Objects::nonNull).toList()) {
      Path folder = file.toAbsolutePath().getParent();
      if (folder == null || Files.isDirectory(file) || !Files.isDirectory(folder)) {
        throw new IllegalArgumentException(
            "cannot write " + file + ": name a file in a folder that exists");
      }
    }
  }

  private FaultScript script() throws IOException {
    String fromFile =
        faultFile == null
            ? ""
            : new String(
                Text.readBytes(faultFile, MAX_FAULT_FILE_BYTES, "a fault script"),
                StandardCharsets.UTF_8);
    return FaultScript.of(
        Stream.concat(Stream.of(fromFile), faults.stream())
            .flatMap(text -> FaultScript.parse(text).steps().stream())
            .toList());
  }

  private Trial trialOf(Simulation.Builder builder, String mainClass, ClassLoader source) {
    var _ = MainMethod.load(mainClass, source);
    Trial trial =
        new Trial(
            builder,
            ranks,
            new ProgramClasses(source, mainClass, _ -> true, _ -> false, cpuTime),
            loader -> {
              MainMethod main = MainMethod.of(loader.loadClass(mainClass));
              if (cpuTime) {
                RankCalls.leaveLibrary();
              }
              main.run(options.arguments());
            });
    trial.weather = Weather.of(hostile, jitter);
    trial.checks =
        Objects.requireNonNullElse(
            checks, ranks <= MAX_RANKS_CHECKED_BY_DEFAULT || hostile || strict);
    trial.strict = strict;
    trial.twice = twice;
    trial.shrinks = !noShrink;
    trial.sharedStatics = sharedStatics;
    trial.timed = cpuTime;
    trial.wholeLines = true;
    if (report != null || trace != null) {
      trial.recordings = () -> new Recording(ranks, trace != null);
    }
    return trial;
  }

  /** Returns the run that failed, or else the last. */
  private Run runSeeds(Trial trial, long firstSeed) throws InterruptedException {
    try (Progress progress = new Progress(err(), Progress.isOnTerminal())) {
      trial.onStart = progress::follow;
      Run run = trial.run(firstSeed);
      for (int done = 1; done < seeds && run.failure().isEmpty(); done++) {
        run = trial.run(firstSeed + done);
      }
      return run;
    }
  }

  private void conclude(Run run, Trial trial, String mainClass) throws IOException {
    PrintWriter err = err();
    run.warnings().forEach(warning -> err.println("warning: " + warning));
    Failure failure = run.failure().orElse(null);
    if (failure != null) {
      err.println("fabric sim: " + failure.report());
      if (failure.cause() != null) {
        failure.cause().printStackTrace(err);
      }
      err.println(
          "Replay it with --seed "
              + run.simulation().seed()
              + (seeds > 1 ? " in place of --seeds." : "."));
    } else {
      summarize(run, trial);
    }
    err.flush();
    if (report != null) {
      Page.write(
          report,
          mainClass,
          run.recording().orElseThrow(),
          run.platform(),
          failure == null ? null : failure.report());
    }
    if (trace != null) {
      Trace.write(trace, mainClass, run.recording().orElseThrow()).ifPresent(err::println);
      err.flush();
    }
  }

  private void summarize(Run run, Trial trial) {
    PrintWriter err = err();
    if (seeds > 1) {
      err.println(
          "All "
              + Words.count(seeds, "seed")
              + " passed"
              + (trial.weather == Weather.CALM
                  ? "; --jitter or --hostile would vary them more."
                  : "."));
    }
    if (checks == null && !trial.checks) {
      err.println("A run this large is not checked for misuse unless you give --checks.");
    }
    err.printf(
        "%s on %s, seed %s: predicted time %s%s; traffic %s in %s%n",
        Words.count(ranks, "rank"),
        run.simulation().machine().name(),
        run.simulation().seed(),
        Words.time(run.endNanos()),
        trial.weather == Weather.CALM ? "" : " with the delays",
        Words.bytes(run.bytes()),
        Words.count(run.transfers(), "transfer"));
  }

  private PrintWriter err() {
    return requireNonNull(spec).commandLine().getErr();
  }
}
