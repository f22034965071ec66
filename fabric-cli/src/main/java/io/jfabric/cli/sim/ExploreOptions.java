package io.jfabric.cli.sim;

import io.jfabric.internal.Quantities;
import io.jfabric.testkit.check.Failure;
import io.jfabric.testkit.check.Run;
import io.jfabric.testkit.check.Trial;
import io.jfabric.testkit.explore.Exploration;
import io.jfabric.testkit.explore.Explorer;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;

/** {@code fabric sim --explore} and {@code --replay}, as a mixin. */
final class ExploreOptions {
  private static final String DEFAULT_TIME = "300s";

  /** They vary runs in other ways, or rely on the predicted time, which exploring distorts. */
  private static final List<String> EXCLUDED =
      List.of(
          "--seeds",
          "--jitter",
          "--hostile",
          "--twice",
          "--cpu-time",
          "--budget",
          "--json",
          "--weak");

  @Option(
      names = "--explore",
      description =
          "Runs the program once for each way that it can differ: wildcard matches, the answers of"
              + " waitAny and test, buffering, and the order of atomics and locks.")
  private boolean explore;

  @Option(names = "--max-runs", paramLabel = "N", description = "Stops exploring after N runs.")
  private @Nullable Long maxRuns;

  @Option(
      names = "--max-time",
      paramLabel = "TIME",
      description = "Stops exploring after this much real time (default: " + DEFAULT_TIME + ").")
  private @Nullable String maxTime;

  @Option(
      names = "--replay",
      paramLabel = "TOKEN",
      description = "Repeats a failure that --explore found.")
  private @Nullable String token;

  boolean isWanted() {
    return explore || token != null;
  }

  void check(ParseResult given, int sizes) {
    if (!isWanted()) {
      if (maxRuns != null || maxTime != null) {
        throw new IllegalArgumentException(
            "--max-runs and --max-time limit --explore: add it, or drop them");
      }
      return;
    }
    String mode = explore ? "--explore" : "--replay";
    for (String option : EXCLUDED) {
      if (given.hasMatchedOption(option)) {
        throw new IllegalArgumentException(
            option
                + " cannot go with "
                + mode
                + ", which makes every choice itself and predicts no time: drop one");
      }
    }
    if (sizes > 1) {
      throw new IllegalArgumentException(
          mode + " takes one size, not " + sizes + ": give -n one number");
    }
    if (maxRuns != null && maxRuns < 1) {
      throw new IllegalArgumentException("--max-runs cannot be " + maxRuns + ": give 1 or more");
    }
    if (!timeLimit().isPositive()) {
      throw new IllegalArgumentException(
          "--max-time cannot be " + maxTime + ": give a time such as 60s");
    }
  }

  /** Explores or replays, and prints the outcome. */
  Exploration run(Trial trial, long seed, String program, PrintWriter err)
      throws InterruptedException {
    Explorer explorer = new Explorer(trial, seed, program);
    Exploration result;
    if (token == null) {
      try (ExploreProgress progress = new ExploreProgress(err, Progress.isOnTerminal())) {
        result =
            explorer.explore(
                Objects.requireNonNullElse(maxRuns, Long.MAX_VALUE), timeLimit(), progress);
      }
    } else {
      result =
          explorer
              .replay(token)
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "\""
                              + token
                              + "\" is not a token of "
                              + program
                              + ": copy it from the output of --explore, and keep the other options"));
    }
    result.warnings().forEach(warning -> err.println("warning: " + warning));
    err.println("fabric sim: " + result.verdict());
    if (result.ending() == Exploration.Ending.FAILED) {
      result
          .run()
          .flatMap(Run::failure)
          .map(Failure::cause)
          .ifPresent(cause -> cause.printStackTrace(err));
      err.println("Replay it with --replay " + result.token().orElseThrow());
    } else if (result.ending() == Exploration.Ending.INCOMPLETE) {
      err.println("To go further, raise --max-runs or --max-time, or give fewer ranks.");
    }
    err.flush();
    return result;
  }

  private Duration timeLimit() {
    return Quantities.parseDuration(Objects.requireNonNullElse(maxTime, DEFAULT_TIME));
  }
}
