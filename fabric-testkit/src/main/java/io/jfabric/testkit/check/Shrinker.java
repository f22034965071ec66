package io.jfabric.testkit.check;

import io.jfabric.tools.watch.Site;
import io.jfabric.tools.watch.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Leaves disturbances out of a failing schedule for as long as it fails in the same way. */
final class Shrinker {
  private static final int MAX_RUNS = 200;

  /** Counted in events and not in seconds, so that a seed always gives the same report. */
  private static final long MAX_EVENTS = 2_000_000;

  private static final int EVENTS_TO_START_A_RANK = 200;
  private static final int MAX_LISTED = 12;

  /** Repeats the run with only some of its disturbances. */
  interface Rerun {
    Run with(Predicate<Schedule.Choice> allowed) throws InterruptedException;
  }

  private final Rerun rerun;
  private final Failure failure;
  private Map<Schedule.Choice, Supplier<String>> needed = Map.of();
  private Failure latest;
  private int runs;
  private long events;

  Shrinker(Failure failure, Rerun rerun) {
    this.failure = failure;
    latest = failure;
    this.rerun = rerun;
  }

  /** Says which disturbances matter. */
  String explain() throws InterruptedException {
    if (!failsWith(_ -> true)) {
      return "The same seed did not fail in the same way again: the program is not deterministic.";
    }
    int before = needed.size();
    if (before == 0 || failsWith(_ -> false)) {
      return "The run fails without any delay or fault too"
          + (latest.isLike(failure)
              ? "."
              : ", at " + String.join(" and ", Site.linesIn(latest.signature())) + ".");
    }
    dropRecurring();
    boolean minimal = shrink();
    StringJoiner text = new StringJoiner("\n  ");
    text.add(headline(before, minimal));
    needed.values().stream().limit(MAX_LISTED).map(Supplier::get).forEach(text::add);
    if (needed.size() > MAX_LISTED) {
      text.add("and " + (needed.size() - MAX_LISTED) + " more");
    }
    return text.toString();
  }

  private String headline(int before, boolean minimal) {
    String all = Words.count(before, "disturbance");
    if (before == 1) {
      return "The run needs this to fail:";
    }
    if (!minimal && needed.size() == before) {
      return "The run is too long to search for which of its " + all + " it needs:";
    }
    return String.format(
        Locale.ROOT,
        "Shrunk from %s to %,d, %s:",
        all,
        needed.size(),
        minimal ? "which the run needs to fail" : "before the search ran out of runs");
  }

  /**
   * The one try that even the longest run gets. It has delays by the thousand, and often needs only
   * a scripted fault or its sends unbuffered.
   */
  private void dropRecurring() throws InterruptedException {
    long recurring = needed.keySet().stream().filter(Schedule.Choice::isRecurring).count();
    if (recurring > 0 && recurring < needed.size()) {
      var _ = failsWith(choice -> !choice.isRecurring());
    }
  }

  /** Drops ever smaller stretches. Returns whether no single one can go any more. */
  private boolean shrink() throws InterruptedException {
    int stretch = Math.ceilDiv(needed.size(), 2);
    while (needed.size() > 1) {
      int before = needed.size();
      for (int start = 0; start < needed.size(); ) {
        if (runs >= MAX_RUNS || events >= MAX_EVENTS) {
          return false;
        }
        List<Schedule.Choice> kept = new ArrayList<>(needed.keySet());
        kept.subList(start, Math.min(kept.size(), start + stretch)).clear();
        if (kept.isEmpty() || !failsWith(Set.copyOf(kept)::contains)) {
          start += stretch;
        }
      }
      if (stretch == 1 && needed.size() == before) {
        break;
      }
      stretch = Math.ceilDiv(Math.min(stretch, needed.size()), 2);
    }
    return true;
  }

  private boolean failsWith(Predicate<Schedule.Choice> allowed) throws InterruptedException {
    Run run = rerun.with(allowed);
    runs++;
    events += run.simulation().events() + (long) EVENTS_TO_START_A_RANK * run.simulation().ranks();
    boolean fails = run.failure().filter(failure::isLikeButForItsLines).isPresent();
    if (fails) {
      needed = run.schedule.made();
      latest = run.failure().orElseThrow();
    }
    return fails;
  }
}
