package io.jfabric.cli.calibrate;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fabric calibrate}. */
@Command(
    name = "calibrate",
    description =
        "Repeats published measurements of Gemini and Aries on the simulator, and shows the errors.")
public final class CalibrateCommand implements Callable<Integer> {
  private static final double MEDIAN_TARGET = 0.10;
  private static final String LAYOUT = "| %-3s | %-42s | %10s | %9s | %-5s | %7s | %-10s |%n";
  private static final MathContext DIGITS = new MathContext(3);

  @Spec private @Nullable CommandSpec spec;

  @Parameters(paramLabel = "ROW", description = "The rows to run, such as G5 or A7 (default: all).")
  private List<String> wanted = new ArrayList<>();

  @Option(
      names = "--plot",
      paramLabel = "FILE.svg",
      description = "Also draws latency against size over the published points.")
  private @Nullable Path plot;

  public CalibrateCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    Perf perf = new Perf();
    List<Row> rows = select(Published.rows(perf));
    if (plot != null) {
      Files.writeString(plot, LatencyPlot.draw(perf));
    }
    out.printf(
        Locale.ROOT, LAYOUT, "Row", "Measure", "Published", "Simulated", "Unit", "Error", "Target");
    out.printf(Locale.ROOT, LAYOUT, "---", "---", "---:", "---:", "---", "---:", "---");
    List<Row.Result> results = new ArrayList<>();
    for (Row row : rows) {
      results.add(row.run());
      print(results.getLast(), out);
    }
    // Being inside a range is no error of 0, so ranges would flatter the median.
    double[] errors =
        results.stream()
            .filter(result -> !result.row().isRange())
            .mapToDouble(result -> Math.abs(result.error()))
            .sorted()
            .toArray();
    double median =
        errors.length == 0 ? 0 : (errors[(errors.length - 1) / 2] + errors[errors.length / 2]) / 2;
    long misses = results.stream().filter(Row.Result::missesTarget).count();
    Row.Result worst =
        Collections.max(results, Comparator.comparingDouble(result -> Math.abs(result.error())));
    long targeted = rows.stream().filter(row -> !Double.isNaN(row.tolerance())).count();
    out.printf(
        Locale.ROOT,
        "%nMedian error of %d figures: %.1f%% (target %.0f%%). Mean: %.1f%%. Worst: %+.1f%% (%s).%n"
            + "%d of the %d rows have a target. Rows past their target: %d.%n",
        errors.length,
        100 * median,
        100 * MEDIAN_TARGET,
        100 * Arrays.stream(errors).average().orElse(0),
        100 * worst.error(),
        worst.row().id(),
        targeted,
        rows.size(),
        misses);

    out.flush();
    return misses == 0 && (median <= MEDIAN_TARGET || !wanted.isEmpty())
        ? ExitCode.OK
        : ExitCode.SOFTWARE;
  }

  private List<Row> select(List<Row> rows) {
    List<String> known = rows.stream().map(Row::id).distinct().toList();
    List<String> ids = wanted.stream().map(id -> id.toUpperCase(Locale.ROOT)).toList();
    for (String id : ids) {
      if (!known.contains(id)) {
        throw new IllegalArgumentException(
            "there is no row \"" + id + "\": choose among " + String.join(", ", known));
      }
    }
    return rows.stream().filter(row -> ids.isEmpty() || ids.contains(row.id())).toList();
  }

  private static void print(Row.Result result, PrintWriter out) {
    Row row = result.row();
    String target = Double.isNaN(row.tolerance()) ? "" : Math.round(100 * row.tolerance()) + "%";
    out.printf(
        Locale.ROOT,
        LAYOUT,
        row.id(),
        row.measure(),
        published(row),
        BigDecimal.valueOf(result.simulated()).round(DIGITS).toPlainString(),
        row.unit(),
        row.isRange() && result.error() == 0
            ? "inside"
            : String.format(Locale.ROOT, "%+.1f%%", 100 * result.error()),
        result.missesTarget() ? target + " MISSED" : target);
    out.flush();
  }

  private static String published(Row row) {
    if (!row.isRange()) {
      return plain(row.least());
    }
    return Double.isInfinite(row.most())
        ? "over " + plain(row.least())
        : plain(row.least()) + " to " + plain(row.most());
  }

  private static String plain(double figure) {
    return BigDecimal.valueOf(figure).stripTrailingZeros().toPlainString();
  }
}
