package io.jfabric.cli.sim;

import static java.util.Objects.requireNonNull;

import io.jfabric.cli.launch.AotBuild;
import io.jfabric.cli.launch.ExitWatch;
import io.jfabric.cli.launch.OutputOptions;
import io.jfabric.cli.launch.PlainLine;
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
import io.jfabric.testkit.explore.Exploration;
import io.jfabric.tools.picture.Figures;
import io.jfabric.tools.picture.Page;
import io.jfabric.tools.picture.Trace;
import io.jfabric.tools.profile.Recording;
import io.jfabric.tools.watch.Words;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fabric sim}. Standard output is the program's alone, or the JSON's. */
@Command(
    name = "sim",
    sortOptions = false,
    description = "Runs a program's ranks on a simulated machine, checks it and predicts its time.")
public final class SimCommand implements Callable<Integer> {
  private static final int MAX_RANKS_CHECKED_BY_DEFAULT = 256;
  private static final int MAX_FAULT_FILE_BYTES = 1 << 20;

  @Spec private @Nullable CommandSpec spec;

  @Mixin private StudyOptions sizes = new StudyOptions();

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

  @Mixin private ExploreOptions exploring = new ExploreOptions();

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
      names = "--virtual-clocks",
      description =
          "Has System.nanoTime and the JDK's other clocks show the program simulated time.")
  private boolean virtualClocks;

  @Mixin private OutputOptions outputs = new OutputOptions();

  @Mixin private ProgramOptions options = new ProgramOptions();

  private final PrintWriter plainErr = new PrintWriter(System.err, true, System.err.charset());
  private final Set<String> warned = new HashSet<>();
  private boolean explorationFailed;

  public SimCommand() {}

  /** The command for a line with only the commonest options, or else null. */
  public static @Nullable SimCommand ofPlainLine(List<String> words) {
    PlainLine line =
        PlainLine.read(
            words, Set.of("--shared-statics", "--hostile"), Set.of("-n", "-cp", "--machine"));
    String ranks = line == null ? "" : line.options().getOrDefault("-n", "");
    // Starting the JVM again takes picocli's record of the line.
    if (line == null || !ranks.matches("[1-9][0-9]{0,8}") || !line.jvmOptions().isEmpty()) {
      return null;
    }
    SimCommand sim = new SimCommand();
    sim.sizes.sizes = List.of(Integer.valueOf(ranks));
    sim.machine = new MachineOptions(line.options().get("--machine"));
    sim.sharedStatics = line.options().containsKey("--shared-statics");
    sim.hostile = line.options().containsKey("--hostile");
    sim.options.take(line);
    return sim;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkOptions();
    List<Integer> ascending = sizes.checkedSizes();
    FaultScript script = script();
    long firstSeed = 0;
    for (int ranks : ascending) {
      try (Simulation checked = machine.builder(ranks).faults(script).build()) {
        firstSeed = checked.seed();
      }
    }
    List<String> jvmOptions = options.jvmOptions(null);
    AotBuild.runIfStaleForSimulations();
    if (!jvmOptions.isEmpty() && !Relaunch.hasHappened()) {
      return Relaunch.with(requireNonNull(spec), jvmOptions, Map.of());
    }
    PrintWriter out = sizes.json ? requireNonNull(spec).commandLine().getOut() : null;
    PrintStream standardOutput = System.out;
    try (Program program = options.resolve();
        URLClassLoader source = program.newLoader();
        ExitWatch _ = new ExitWatch("sim", program);
        HeapWatch heap = new HeapWatch(sharedStatics)) {
      if (sizes.json) {
        System.setOut(System.err);
      }
      Study study = new Study(sizes);
      try {
        boolean goesOn = true;
        for (int i = 0; i < ascending.size() && goesOn; i++) {
          Trial trial = trialOf(ascending.get(i), program.mainClass(), source);
          trial.faults = script;
          goesOn =
              simulate(trial, firstSeed, study, program.mainClass(), i == ascending.size() - 1);
        }
      } catch (RuntimeException | Error e) {
        if (HeapWatch.isCauseOf(e)) {
          heap.halt();
        }
        throw e;
      }
      if (out != null) {
        out.println(study.json(program.mainClass()));
        out.flush();
      }
      return study.passed() && !explorationFailed ? ExitCode.OK : ExitCode.SOFTWARE;
    } finally {
      System.setOut(standardOutput);
    }
  }

  /** Runs one size, and returns whether the study goes on. */
  private boolean simulate(
      Trial trial, long firstSeed, Study study, String mainClass, boolean largest)
      throws IOException, InterruptedException {
    if (exploring.isWanted()) {
      explore(trial, firstSeed, study, mainClass);
      return false;
    }
    Run run = runSeeds(trial, firstSeed, study);
    study.add(run);
    conclude(run, trial, study);
    boolean goesOn = run.failure().isEmpty() && !largest;
    if (!goesOn) {
      if (study.scaling.hasSeveral()) {
        study.scaling.table().forEach(err()::println);
      }
      writeFiles(run, study, mainClass);
    }
    err().flush();
    return goesOn;
  }

  private void explore(Trial trial, long seed, Study study, String mainClass)
      throws IOException, InterruptedException {
    String program = mainClass + " on " + Words.count(sizes.sizes.getFirst(), "rank");
    Exploration result = exploring.run(trial, seed, program, err());
    explorationFailed = result.isFailure();
    result
        .run()
        .flatMap(Run::failure)
        .map(Failure::cause)
        .flatMap(cause -> HeapWatch.adviceOn(cause, sharedStatics))
        .ifPresent(advice -> err().println("fabric sim: " + advice));
    err().flush();
    if (result.run().isPresent()) {
      writeFiles(result.run().get(), study, mainClass);
    }
  }

  private void checkOptions() {
    if (spec != null) { // A plain line has none of the options for exploring.
      exploring.check(spec.commandLine().getParseResult(), sizes.sizes.size());
    }
    if (seeds < 1) {
      throw new IllegalArgumentException("--seeds cannot be " + seeds + ": give 1 or more");
    }
    if (twice && cpuTime) {
      throw new IllegalArgumentException(
          "--twice cannot go with --cpu-time, under which no two runs are the same: drop one");
    }
    outputs.checkWritable();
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

  private Trial trialOf(int ranks, String mainClass, ClassLoader source) {
    var _ = MainMethod.load(mainClass, source);
    Trial trial =
        new Trial(
            machine.builder(ranks),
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
    trial.virtualClocks = virtualClocks;
    trial.awaitsThreads = true;
    trial.wholeLines = true;
    if (outputs.namesAny()) {
      trial.recordings = () -> new Recording(ranks, outputs.trace() != null);
    }
    return trial;
  }

  /** Returns the run that failed or missed its budget, or else the last. */
  private Run runSeeds(Trial trial, long firstSeed, Study study) throws InterruptedException {
    try (Progress progress = new Progress(err(), Progress.isOnTerminal())) {
      trial.onStart = progress::follow;
      Run run = trial.run(firstSeed);
      for (int done = 1;
          done < seeds && run.failure().isEmpty() && study.overrunOf(run).isEmpty();
          done++) {
        run = trial.run(firstSeed + done);
      }
      return run;
    }
  }

  private void conclude(Run run, Trial trial, Study study) {
    PrintWriter err = err();
    List<String> warnings = new ArrayList<>(run.warnings());
    if (cpuTime) {
      warnings.add(coldCodeWarning());
    }
    warnings.stream().filter(warned::add).forEach(warning -> err.println("warning: " + warning));
    Failure failure = run.failure().orElse(null);
    if (failure != null) {
      err.println("fabric sim: " + failure.report());
      if (failure.cause() != null) {
        failure.cause().printStackTrace(err);
        HeapWatch.adviceOn(failure.cause(), sharedStatics)
            .ifPresent(advice -> err.println("fabric sim: " + advice));
      }
      if (run.replays()) {
        err.println(
            "Replay it with "
                + (sizes.sizes.size() > 1 ? "-n " + run.simulation().ranks() + " " : "")
                + "--seed "
                + run.simulation().seed()
                + (seeds > 1 ? " in place of --seeds." : "."));
      }
    } else {
      study
          .overrunOf(run)
          .ifPresentOrElse(
              overrun -> err.println("fabric sim: " + overrun), () -> summarize(run, trial));
    }
  }

  private String coldCodeWarning() {
    return "--cpu-time also charges the time before the JIT compiler has caught up"
        + (sharedStatics
            ? ", which weighs on short runs"
            : ", and it compiles each rank's copy of the program anew: add --shared-statics if the program allows it, or use Job.charge");
  }

  private void writeFiles(Run run, Study study, String mainClass) throws IOException {
    Path report = outputs.report();
    Path trace = outputs.trace();
    Path figures = outputs.figures();
    if (report != null) {
      Page.write(report, run.subject(mainClass), study.scaling);
    }
    if (trace != null) {
      Trace.write(trace, run.subject(mainClass)).ifPresent(err()::println);
    }
    if (figures != null) {
      Figures.write(figures, run.subject(mainClass));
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
        Words.count(run.simulation().ranks(), "rank"),
        run.simulation().machine().name(),
        run.simulation().seed(),
        Words.time(run.endNanos()),
        trial.weather == Weather.CALM ? "" : " with the delays",
        Words.bytes(run.bytes()),
        Words.count(run.transfers(), "transfer"));
  }

  private PrintWriter err() {
    return spec == null ? plainErr : spec.commandLine().getErr();
  }
}
