package io.jfabric.testkit.explore;

import io.jfabric.internal.Quantities;
import io.jfabric.testkit.check.Failure;
import io.jfabric.testkit.check.Run;
import io.jfabric.testkit.check.Trial;
import io.jfabric.tools.watch.Words;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs a trial's program once for each matching, or once for a token. */
public final class Explorer {
  private static final int MAX_STORY_LINES = 20;

  private final Trial trial;
  private final long seed;
  private final String name;
  private final Set<Long> spinningShapes = new HashSet<>();

  /**
   * Makes an explorer.
   *
   * @param name tells the program and its size from others, whose tokens it then refuses
   */
  public Explorer(Trial trial, long seed, String name) {
    this.trial = trial;
    this.seed = seed;
    this.name = name;
  }

  /**
   * Searches until a run fails, no matching is left or a limit is reached.
   *
   * @param progress told after each run that another will follow
   */
  public Exploration explore(long maxRuns, Duration maxTime, Consumer<Exploration> progress)
      throws InterruptedException {
    Exploration result = new Exploration();
    Search search = new Search(null);
    long maxNanos = Quantities.toNanos(maxTime);
    BooleanSupplier timeIsUp = () -> result.elapsedNanos() > maxNanos;
    while (true) {
      ExploredRun explored = new ExploredRun(search, spinningShapes, timeIsUp);
      Run run = trial.run(seed, explored, true);
      result.count(run, explored, search.untriedBranches());
      if (!run.replays()) {
        return unscheduled(result, run);
      }
      if (!explored.timedOut()) {
        if (!search.wasFollowed()) {
          return result.end(
              Exploration.Ending.IMPOSSIBLE,
              "cannot explore a program that is not deterministic: run %s differed from an earlier one under the same choices. Take time and threads from the Job, and seed what is random; --twice (in a test, twice = true) finds the first difference."
                  .formatted(result.runs()));
        }
        if (explored.isValid() && run.failure().isPresent()) {
          return failed(result, run, explored, search, "\nFound in run " + result.runs() + ".");
        }
        if (!search.advance()) {
          return result.end(Exploration.Ending.COMPLETE, "");
        }
      }
      if (timeIsUp.getAsBoolean()) {
        return result.end(Exploration.Ending.INCOMPLETE, Quantities.formatNanos(maxNanos));
      }
      if (result.runs() >= maxRuns) {
        return result.end(Exploration.Ending.INCOMPLETE, Words.count(maxRuns, "run"));
      }
      progress.accept(result);
    }
  }

  /** Runs the one matching of a token. Returns nothing if that is not a token of this program. */
  public Optional<Exploration> replay(String token) throws InterruptedException {
    Map<Integer, Integer> script = Token.parse(name, token).orElse(null);
    if (script == null) {
      return Optional.empty();
    }
    Exploration result = new Exploration();
    Search search = new Search(script);
    ExploredRun explored = new ExploredRun(search, spinningShapes, () -> false);
    Run run = trial.run(seed, explored, false);
    result.count(run, explored, 0);
    if (!run.replays()) {
      return Optional.of(unscheduled(result, run));
    }
    if (!explored.isValid() || (run.failure().isEmpty() && !search.wasFollowed())) {
      return Optional.of(
          result.end(
              Exploration.Ending.IMPOSSIBLE,
              "the program no longer meets the choices of the token "
                  + token
                  + ": the program or its options have changed, so explore again."));
    }
    return Optional.of(
        run.failure().isPresent()
            ? failed(result, run, explored, search, "")
            : result.end(Exploration.Ending.REPLAYED, ""));
  }

  private static Exploration unscheduled(Exploration result, Run run) {
    return result.end(
        Exploration.Ending.IMPOSSIBLE,
        "cannot explore a program that does not replay: "
            + run.whyItDoesNotReplay()
            + ". Use Job.startThread and Job.join.");
  }

  private Exploration failed(
      Exploration result, Run run, ExploredRun explored, Search search, String remark) {
    Failure failure = run.failure().orElseThrow();
    StringBuilder report = new StringBuilder(failure.report());
    List<Supplier<String>> story = explored.story();
    if (!story.isEmpty()) {
      int shown = Math.min(story.size(), MAX_STORY_LINES);
      report.append(
          shown == story.size()
              ? "\nThe choices that led there:"
              : "\nThe last " + shown + " of the " + story.size() + " choices that led there:");
      story
          .subList(story.size() - shown, story.size())
          .forEach(words -> report.append("\n  ").append(words.get()));
    }
    if (!run.stalled()) {
      run.pendingWrites()
          .limit(MAX_STORY_LINES)
          .forEach(post -> report.append("\nStill on its way: rank " + post.rank + "'s " + post));
    }
    if (run.stalled() && explored.withheldSends()) {
      report.append("\nThe sends that wait are not buffered, which MPI and libfabric allow.");
    }
    return result.fail(report + remark, Token.of(name, search.choices()));
  }
}
