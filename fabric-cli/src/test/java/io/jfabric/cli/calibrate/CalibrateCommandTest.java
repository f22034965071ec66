package io.jfabric.cli.calibrate;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.provider.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class CalibrateCommandTest {
  /** By how many points an error may exceed the recorded one before the test fails. */
  private static final double SLACK_PERCENT = 2;

  private static final Pattern ROW =
      Pattern.compile("\\| ([GA]\\d+ +\\| [^|]+)\\|.*\\| +(inside|[-+][\\d.]+)%? \\|[^|]*\\|");

  private static Map<String, Double> errorsByRow(List<String> lines) {
    Map<String, Double> errors = new LinkedHashMap<>();
    for (String line : lines) {
      Matcher row = ROW.matcher(line);
      if (row.matches()) {
        errors.put(
            row.group(1),
            row.group(2).equals("inside") ? 0 : Math.abs(Double.parseDouble(row.group(2))));
      }
    }
    return errors;
  }

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void everyTargetIsMetAndNoErrorHasGrown() throws IOException {
    Map<String, Double> documented =
        errorsByRow(Files.readAllLines(Path.of("src/test/resources/calibration.txt")));
    Map<String, Double> measured = errorsByRow(Invocation.output("calibrate"));
    assertThat(measured).hasSizeGreaterThan(80).containsOnlyKeys(documented.keySet());
    assertThat(measured)
        .allSatisfy(
            (row, error) ->
                assertThat(error).as(row).isLessThanOrEqualTo(documented.get(row) + SLACK_PERCENT));
  }

  @Test
  void drawsEveryPublishedPoint(@TempDir Path folder) throws IOException {
    Path plot = folder.resolve("a plot.svg");
    assertThat(Invocation.of("calibrate", "a2", "--plot", plot.toString()).exitCode()).isZero();
    assertThat(Files.readAllLines(plot))
        .filteredOn(line -> line.startsWith("<circle"))
        .hasSize(Published.ARIES_LATENCIES.size() + 3);
  }

  @Test
  void refusesARowThatIsNotThere() {
    Invocation run = Invocation.of("calibrate", "B1");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("no row \"B1\"").contains("G1, G2");
  }
}
