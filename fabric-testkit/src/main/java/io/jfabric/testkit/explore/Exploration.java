package io.jfabric.testkit.explore;

import io.jfabric.testkit.check.Run;
import io.jfabric.tools.watch.Words;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an {@link Explorer} has covered and found so far. */
public final class Exploration {
  /** How it has ended. */
  public enum Ending {
    /** No matching fails. */
    COMPLETE,
    /** It has stopped early, or not stopped yet, with no failure. */
    INCOMPLETE,
    /** The one run of a token has passed. */
    REPLAYED,
    FAILED,
    /** The program cannot be explored, or its token does not fit it. */
    IMPOSSIBLE
  }

  private static final int MAX_WARNINGS = 32;

  private final long startNanos = System.nanoTime();
  private final Set<Gap> gaps = EnumSet.noneOf(Gap.class);
  private final Set<String> warnings = new LinkedHashSet<>();
  private Ending ending = Ending.INCOMPLETE;
  private String reason = "";
  private @Nullable String token;
  private @Nullable Run run;
  private long runs;
  private long matchings;
  private long untriedBranches;

  Exploration() {}

  void count(Run latest, ExploredRun explored, long untried) {
    runs++;
    untriedBranches = untried;
    gaps.addAll(explored.gaps);
    if (explored.isValid()) {
      run = latest;
      matchings += explored.repeats() ? 0 : 1;
      latest.warnings().stream().limit(MAX_WARNINGS - warnings.size()).forEach(warnings::add);
    }
  }

  Exploration end(Ending how, String why) {
    ending = how;
    reason = why;
    return this;
  }

  Exploration fail(String report, String replayToken) {
    token = replayToken;
    return end(Ending.FAILED, report);
  }

  public Ending ending() {
    return ending;
  }

  public boolean isFailure() {
    return ending == Ending.FAILED || ending == Ending.IMPOSSIBLE;
  }

  /** The run that failed, or else the last that ran to its end. */
  public Optional<Run> run() {
    return Optional.ofNullable(run);
  }

  /** What replays the failure. */
  public Optional<String> token() {
    return Optional.ofNullable(token);
  }

  public long runs() {
    return runs;
  }

  /** The runs that ran to their end and differ in some choice. */
  public long matchings() {
    return matchings;
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  long elapsedNanos() {
    return System.nanoTime() - startNanos;
  }

  public String progress() {
    return String.format(
        Locale.ROOT,
        "%s so far, %.0f runs a second, at least %s to go",
        Words.count(matchings, "matching"),
        runs * 1e9 / elapsedNanos(),
        Words.count(untriedBranches, "run"));
  }

  /** The outcome, with what it does not cover. */
  public String verdict() {
    String cost =
        String.format(Locale.ROOT, "(%s, %.1f s)", Words.count(runs, "run"), elapsedNanos() / 1e9);
    return switch (ending) {
      case COMPLETE -> "no failure in all " + matchings + " matchings " + cost + "." + gapsLine();
      case INCOMPLETE ->
          "incomplete: stopped at the limit of %s, with at least %s to go. The first %s passed %s.%s"
              .formatted(
                  reason,
                  Words.count(Math.max(1, untriedBranches), "run"),
                  Words.count(matchings, "matching"),
                  cost,
                  gapsLine());
      case REPLAYED -> "the one matching of this token passed; the others were not run.";
      case FAILED, IMPOSSIBLE -> reason;
    };
  }

  private String gapsLine() {
    return gaps.isEmpty()
        ? ""
        : gaps.stream()
            .map(gap -> gap.words)
            .collect(Collectors.joining("; ", "\nNot varied: ", "."));
  }
}
