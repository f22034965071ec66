package io.jfabric.cli.sim;

import io.jfabric.internal.Quantities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The sizes to simulate, and what to make of their times, as a mixin. */
final class StudyOptions {
  @Option(
      names = {"-n", "-np", "--ranks"},
      required = true,
      split = ",",
      paramLabel = "RANKS",
      description = "How many ranks to simulate. Several sizes make a scaling study.")
  List<Integer> sizes = new ArrayList<>();

  @Option(names = "--weak", description = "Takes the work of a study to grow with the ranks.")
  boolean weak;

  @Option(
      names = "--budget",
      paramLabel = "TIME[,TIME...]",
      description =
          "Fails if the predicted time is longer, as in 20ms. One for all sizes, or one for each.")
  private List<String> budgetLists = new ArrayList<>();

  @Option(
      names = "--json",
      description = "Writes the results as JSON. The program's output goes to standard error.")
  boolean json;

  /** Returns the sizes in ascending order, if they and the budgets make sense. */
  List<Integer> checkedSizes() {
    List<Integer> ascending = sizes.stream().distinct().sorted().toList();
    if (ascending.size() < sizes.size() || sizes.isEmpty()) {
      throw new IllegalArgumentException(
          "-n cannot be " + sizes + ": name each size once, as in -n 16,256");
    }
    List<String> budgets = budgets();
    if (budgets.size() > 1 && budgets.size() != sizes.size()) {
      throw new IllegalArgumentException(
          "--budget has "
              + budgets.size()
              + " times, but -n has "
              + sizes.size()
              + ": give one time, or one for each size");
    }
    budgets.forEach(Quantities::parseDuration);
    return ascending;
  }

  Optional<Duration> budgetOf(int ranks) {
    List<String> budgets = budgets();
    return budgets.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Quantities.parseDuration(budgets.get(budgets.size() == 1 ? 0 : sizes.indexOf(ranks))));
  }

  /** Picocli would drop an empty time at the end, which a script's unset variable leaves. */
  private List<String> budgets() {
    return budgetLists.isEmpty()
        ? List.of()
        : List.of(String.join(",", budgetLists).split(",", -1));
  }
}
