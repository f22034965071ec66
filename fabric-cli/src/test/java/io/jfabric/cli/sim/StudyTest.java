package io.jfabric.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.JsonText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StudyTest {
  /** 5 ms on one rank, 3 ms on two, and 2 ms on four. */
  private static final String AMDAHL =
      """
      job.charge(java.time.Duration.ofMillis(1 + 4 / job.size()));
      if (job.rank() == 0) System.out.println("on " + job.size());
      """;

  @TempDir Path folder;

  @Test
  void eachSizeRunsAndIsComparedWithTheSmallest() throws IOException {
    Path page = folder.resolve("study.html");
    Output run = simulate(AMDAHL, "-n", "4,1,2", "--report", page.toString()).exitsWith(0);
    assertThat(run.lines()).containsExactly("on 1", "on 2", "on 4");
    assertThat(run.err())
        .containsIgnoringWhitespaces(
            "ranks time speed-up efficiency 1 5.000 ms 1.00 100.0% 2 3.000 ms 1.67 83.3% 4 2.000 ms 2.50 62.5%");
    assertThat(page)
        .content()
        .contains("Strong scaling", "<polyline", "62.5%")
        .doesNotContain("NaN");
  }

  @Test
  void inWeakScalingTheSameTimeIsIdeal() throws IOException {
    assertThat(simulate("Thread.sleep(1);", "-n", "2,8", "--weak").exitsWith(0).err())
        .containsIgnoringWhitespaces("8 1.000 ms 4.00 100.0%");
  }

  @Test
  void jsonHasStandardOutputToItself() throws IOException {
    Output run = simulate(AMDAHL, "-n", "1,4", "--json", "--budget", "5ms").exitsWith(0);
    assertThat(run.lines()).isEmpty();
    assertThat(String.join("", run.invocation().out()))
        .isEqualToIgnoringWhitespace(
            """
            {"program": "Sample", "scaling": "strong", "passed": true, "runs": [
              {"ranks": 1, "machine": "aries", "seed": 0, "nanos": 5000000, "speedUp": 1.00000, "efficiency": 1.00000,
               "bytes": 0, "transfers": 0, "budgetNanos": 5000000, "warnings": []},
              {"ranks": 4, "machine": "aries", "seed": 0, "nanos": 2000000, "speedUp": 2.50000, "efficiency": 0.625000,
               "bytes": 0, "transfers": 0, "budgetNanos": 5000000, "warnings": []}]}
            """);
  }

  @Test
  void aTimeOverItsBudgetFailsTheCommand() throws IOException {
    assertThat(simulate(AMDAHL, "-n", "4,1", "--budget", "1.5ms,6ms").exitsWith(1).err())
        .containsOnlyOnce("over the budget")
        .contains("2.000 ms on 4 ranks (seed 0) is over the budget of 1.500 ms");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--noise=100us/1ms", "--nodes=scattered"})
  void aBusyMachineSlowsAllreducesAsItsSeedSays(String busy) throws IOException {
    double disturbed = allreduceNanos("--seed=1", busy);

    assertThat(disturbed)
        .isGreaterThan(1.05 * allreduceNanos("--seed=1"))
        .isEqualTo(allreduceNanos("--seed=1", busy))
        .isNotEqualTo(allreduceNanos("--seed=2", busy));
  }

  @Test
  void noiseTakesItsShareOfComputing() throws IOException {
    String body = "job.charge(java.time.Duration.ofSeconds(%d));";

    assertThat(nanos(body.formatted(9), "-n1", "--noise=100us/1ms")).isBetween(9.95e9, 10.05e9);
    assertThat(nanos(body.formatted(900), "-n1", "--noise=100us/1ms")).isBetween(995e9, 1005e9);
    assertThat(Output.simulate(folder, "", "-n1", "--noise=1ms/1ms").exitsWith(2).err())
        .contains("at most half");
  }

  @Test
  void eachMpiCallTakesTheTimeThatTheMachineSays() throws IOException {
    String body =
        "MPI.Init(args); for (int i = 0; i < 1000; i++) MPI.COMM_SELF.barrier(); MPI.Finalize();";
    Path slow = Files.writeString(folder.resolve("slow"), "base = aries\ncpu.mpi.ns = 5000");

    assertThat(nanos(body, "-n1", "--machine=" + slow)).isBetween(5e6, 5.1e6);
  }

  private double allreduceNanos(String... options) throws IOException {
    return nanos(
        "MPI.Init(args); for (int i = 0; i < 200; i++) MPI.COMM_WORLD.allReduce(new int[1], 1, MPI.INT, MPI.SUM); MPI.Finalize();",
        Stream.concat(Stream.of("-n16", "--machine=edison", "--no-checks"), Stream.of(options))
            .toArray(String[]::new));
  }

  private double nanos(String body, String... options) throws IOException {
    String[] words = Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new);
    return new JsonText(
            String.join("", Output.simulate(folder, body, words).exitsWith(0).invocation().out()))
        .number("nanos");
  }

  @Test
  void twoOutputsCannotShareAFile() throws IOException {
    Path file = folder.resolve("run.json");
    Output run =
        simulate("", "-n", "1", "--trace", file.toString(), "--figures", folder + "/./run.json");
    assertThat(run.exitsWith(2).err()).contains(file + " is named twice");
  }

  @Test
  void aFailureEndsTheStudy() throws IOException {
    Output run = simulate(AMDAHL + "if (job.size() == 2) System.exit(3);", "-n", "1,2,4");
    assertThat(run.exitsWith(1).err()).contains("Replay it with -n 2 --seed 0");
    assertThat(run.lines()).doesNotContain("on 4");
  }

  @Test
  void measuredComputingComesWithAWarning() throws IOException {
    assertThat(simulate("", "-n", "2,3", "--cpu-time").exitsWith(0).err())
        .containsOnlyOnce("JIT compiler");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2,2|1s|each size once",
        "2,0|1s|cannot be 0",
        "1,2,3|1s,2s|one for each",
        "2|soon|is no time",
        "2|,|one for each",
        "1,2|1s,|is no time"
      })
  void badSizesAndBudgetsAreBadUsage(String sizes, String budget, String words) throws IOException {
    assertThat(simulate("", "-n", sizes, "--budget", budget).exitsWith(2).err()).contains(words);
  }

  private Output simulate(String body, String... options) throws IOException {
    return Output.simulate(folder, body, options);
  }
}
