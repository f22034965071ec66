package io.jfabric.cli.sim;

import io.jfabric.internal.Quantities;
import io.jfabric.testkit.check.Run;
import io.jfabric.tools.picture.Escapes;
import io.jfabric.tools.picture.Scaling;
import io.jfabric.tools.watch.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** The outcome of each size that {@code fabric sim} has run, for people and for scripts. */
final class Study {
  final Scaling scaling;
  private final StudyOptions options;
  private final List<String> entries = new ArrayList<>();
  private boolean passed = true;

  Study(StudyOptions options) {
    this.options = options;
    scaling = new Scaling(options.weak);
  }

  boolean passed() {
    return passed;
  }

  /** Says by how much a run has missed its budget, if it has. */
  Optional<String> overrunOf(Run run) {
    int ranks = run.simulation().ranks();
    return options
        .budgetOf(ranks)
        .map(Quantities::toNanos)
        .filter(budget -> run.failure().isEmpty() && run.endNanos() > budget)
        .map(
            budget ->
                "the predicted time of %s on %s (seed %s) is over the budget of %s"
                    .formatted(
                        Words.time(run.endNanos()),
                        Words.count(ranks, "rank"),
                        run.simulation().seed(),
                        Words.time(budget)));
  }

  void add(Run run) {
    int ranks = run.simulation().ranks();
    List<String> members = new ArrayList<>();
    members.add("\"ranks\": " + ranks);
    members.add("\"machine\": " + Escapes.json(run.simulation().machine().name()));
    members.add("\"seed\": " + run.simulation().seed());
    if (run.failure().isPresent()) {
      members.add("\"failure\": " + Escapes.json(run.failure().orElseThrow().report()));
    } else {
      var point = new Scaling.Point(ranks, run.endNanos());
      scaling.add(point);
      members.add(
          String.format(
              Locale.ROOT,
              "\"nanos\": %d, \"speedUp\": %.6g, \"efficiency\": %.6g, \"bytes\": %d, \"transfers\": %d",
              point.nanos(),
              scaling.speedUp(point),
              scaling.efficiency(point),
              run.bytes(),
              run.transfers()));
    }
    options
        .budgetOf(ranks)
        .ifPresent(budget -> members.add("\"budgetNanos\": " + Quantities.toNanos(budget)));
    members.add(
        run.warnings().stream()
            .map(Escapes::json)
            .collect(Collectors.joining(", ", "\"warnings\": [", "]")));
    entries.add("  {" + String.join(", ", members) + "}");
    passed &= run.failure().isEmpty() && overrunOf(run).isEmpty();
  }

  String json(String program) {
    return "{\"program\": %s, \"scaling\": \"%s\", \"passed\": %s, \"runs\": [\n%s\n]}"
        .formatted(
            Escapes.json(program),
            options.weak ? "weak" : "strong",
            passed,
            String.join(",\n", entries));
  }
}
