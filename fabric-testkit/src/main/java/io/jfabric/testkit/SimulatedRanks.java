package io.jfabric.testkit;

import static java.util.Objects.requireNonNull;

import io.jfabric.launch.load.ProgramClasses;
import io.jfabric.log.Loggers;
import io.jfabric.sim.FaultScript;
import io.jfabric.sim.Machine;
import io.jfabric.sim.Simulation;
import io.jfabric.testkit.check.Failure;
import io.jfabric.testkit.check.Run;
import io.jfabric.testkit.check.Trial;
import io.jfabric.testkit.check.Weather;
import io.jfabric.testkit.explore.Exploration;
import io.jfabric.testkit.explore.Explorer;
import io.jfabric.tools.picture.Page;
import io.jfabric.tools.profile.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.opentest4j.TestAbortedException;
import org.slf4j.Logger;

/** Runs a test's seeds, or explores it, on the simulator. */
final class SimulatedRanks {
  private static final Logger LOG = Loggers.of(SimulatedRanks.class);
  private static final String SEED = "fabric.seed";
  private static final String SEEDS = "fabric.seeds";
  private static final String REPLAY = "fabric.replay";
  private static final long PROGRESS_NANOS = 10_000_000_000L;
  private static final String REPORT = "fabric.report";

  private final RankTest test;
  private final TestPlan plan;
  private final ExtensionContext context;

  SimulatedRanks(RankTest test, TestPlan plan, ExtensionContext context) {
    this.test = test;
    this.plan = plan;
    this.context = context;
  }

  void run(RunFolders folders) throws IOException, InterruptedException {
    Optional<Long> replayed = number(SEED);
    long first = replayed.orElse(0L);
    long seeds = replayed.isPresent() ? 1 : number(SEEDS).orElse((long) test.seeds());
    if (seeds < 1) {
      throw new IllegalArgumentException("a test cannot try " + seeds + " seeds: give 1 or more");
    }
    Optional<Path> reports = context.getConfigurationParameter(REPORT, Path::of);
    Trial trial = trial();
    trial.onStart = _ -> folders.empty();
    if (reports.isPresent()) {
      trial.recordings = () -> new Recording(test.ranks(), false);
    }
    if (test.explore()) {
      explore(trial, first, reports);
      return;
    }
    Run run = trial.run(first);
    for (long done = 1; done < seeds && run.failure().isEmpty(); done++) {
      run = trial.run(first + done);
    }
    run.warnings().forEach(warning -> LOG.warn("{}", warning));
    if (reports.isPresent()) {
      writePage(reports.get(), run);
    }
    Failure failure = run.failure().orElse(null);
    if (failure == null) {
      return;
    }
    if (failure.cause() instanceof TestAbortedException assumption) {
      throw assumption;
    }
    throw new AssertionError(
        failure.report() + "\nReplay it with -D" + SEED + "=" + run.simulation().seed(),
        failure.cause());
  }

  private void explore(Trial trial, long seed, Optional<Path> reports)
      throws IOException, InterruptedException {
    if (test.maxRuns() < 1 || test.timeoutSeconds() < 1) {
      throw new IllegalArgumentException(
          "a test cannot explore with maxRuns = %s and timeoutSeconds = %s: give 1 or more"
              .formatted(test.maxRuns(), test.timeoutSeconds()));
    }
    trial.weather = Weather.CALM;
    Explorer explorer = new Explorer(trial, seed, context.getUniqueId());
    String token = context.getConfigurationParameter(REPLAY).orElse(null);
    Exploration result =
        token == null
            ? explorer.explore(
                test.maxRuns(), Duration.ofSeconds(test.timeoutSeconds()), progressLog())
            : explorer
                .replay(token)
                .orElseThrow(
                    () ->
                        new TestAbortedException(
                            REPLAY + "=" + token + " is not a token of this test"));
    result.warnings().forEach(warning -> LOG.warn("{}", warning));
    Run run = result.run().orElse(null);
    if (reports.isPresent() && run != null) {
      writePage(reports.get(), run);
    }
    switch (result.ending()) {
      case FAILED -> {
        Throwable cause = requireNonNull(run).failure().orElseThrow().cause();
        if (cause instanceof TestAbortedException assumption) {
          throw assumption;
        }
        throw new AssertionError(
            result.verdict() + "\nReplay it with -D" + REPLAY + "=" + result.token().orElseThrow(),
            cause);
      }
      case IMPOSSIBLE -> throw new AssertionError(result.verdict());
      case INCOMPLETE -> LOG.warn("{}: {}", name(), result.verdict());
      case COMPLETE, REPLAYED -> LOG.info("{}: {}", name(), result.verdict());
    }
    context.publishReportEntry("explored", result.verdict());
  }

  private Consumer<Exploration> progressLog() {
    long[] dueNanos = {System.nanoTime() + PROGRESS_NANOS};
    return soFar -> {
      if (System.nanoTime() - dueNanos[0] > 0) {
        dueNanos[0] = System.nanoTime() + PROGRESS_NANOS;
        LOG.info("{}: {}", name(), soFar.progress());
      }
    };
  }

  private String name() {
    return context.getRequiredTestClass().getName()
        + "."
        + context.getRequiredTestMethod().getName();
  }

  /** The names of the classes in other jars that each rank loads afresh. */
  static Predicate<String> isolatedBy(RankTest test) {
    List<String> packages = Stream.of(test.isolate()).map(name -> name + ".").toList();
    return name -> packages.stream().anyMatch(name::startsWith);
  }

  private Trial trial() throws IOException {
    Class<?> type = context.getRequiredTestClass();
    List<String> shared = Stream.of(test.share()).map(each -> each.getName() + "$").toList();
    var classes =
        new ProgramClasses(
            requireNonNull(type.getClassLoader()),
            type.getName(),
            isolatedBy(test),
            name -> shared.stream().anyMatch((name + "$")::startsWith),
            false);
    Simulation.Builder machine =
        Simulation.builder().machine(machine()).ranksPerNode(test.ranksPerNode());
    Trial trial = new Trial(machine, test.ranks(), classes, plan::perform);
    trial.weather = Weather.of(test.hostile(), test.jitter());
    trial.faults = FaultScript.parse(test.faults());
    trial.checks = test.checks();
    trial.strict = test.strict();
    trial.twice = test.twice();
    trial.shrinks = test.shrink();
    trial.everyExitFails = true;
    trial.virtualClocks = test.virtualClocks();
    return trial;
  }

  private Machine machine() throws IOException {
    Path file = Path.of(test.machine());
    return Files.isRegularFile(file) ? Machine.load(file) : Machine.named(test.machine());
  }

  private void writePage(Path folder, Run run) throws IOException {
    String name = name();
    Page.write(Files.createDirectories(folder).resolve(name + ".html"), run.subject(name));
  }

  private Optional<Long> number(String property) {
    Optional<String> text = context.getConfigurationParameter(property).map(String::strip);
    try {
      return text.map(Long::valueOf);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          property + " cannot be \"" + text.orElseThrow() + "\": give a whole number", e);
    }
  }
}
