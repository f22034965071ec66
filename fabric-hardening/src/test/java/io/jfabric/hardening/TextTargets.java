package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.Text;
import io.jfabric.launch.join.LaunchEnvironment;
import io.jfabric.sim.FaultScript;
import io.jfabric.testkit.conformance.Scenario;
import io.jfabric.testkit.conformance.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The parsers that take a string. */
final class TextTargets {
  /** A scenario is a program, and may ask for much. Those without such lines are run too. */
  private static final Pattern COSTLY =
      Pattern.compile("repeat\\s+(0x|\\d{3})|(len|count)=\\S*(0x|\\d{6})");

  private static final List<String> VARIABLES =
      List.of(
          "PMI_RANK",
          "PMI_ID",
          "PMI_SIZE",
          "PMI_FD",
          "PMIX_RANK",
          "OMPI_COMM_WORLD_SIZE",
          "MPI_LOCALNRANKS",
          "SLURM_STEP_NUM_TASKS",
          "SLURM_STEP_TASKS_PER_NODE",
          "SLURM_NODEID",
          "SLURM_CPUS_ON_NODE",
          "SLURM_JOB_ID");

  private TextTargets() {}

  static void settings(byte[] input) throws Exception {
    String text = Parsing.text(input);
    for (Setting<?> setting : Setting.all()) {
      Optional<?> value = Parsing.attempt(() -> setting.parse(text));
      assertThat(Parsing.attempt(() -> setting.parse("\t" + Text.withoutMark(text) + " \r\n")))
          .isEqualTo(value);
    }
    Parsing.attempt(() -> Quantities.parseBytes(text))
        .ifPresent(
            bytes ->
                assertThat(Quantities.parseBytes(bytes + "b")).isNotNegative().isEqualTo(bytes));
    Parsing.attempt(() -> Quantities.parseDuration(text))
        .ifPresent(
            time ->
                assertThat(Quantities.parseDuration(Quantities.formatNanos(time.toNanos())))
                    .isEqualTo(time));
  }

  static void faultScript(byte[] input) throws Exception {
    String text = Parsing.text(input);
    Optional<FaultScript> script = Parsing.attempt(() -> FaultScript.parse(text));
    assertThat(Parsing.attempt(() -> FaultScript.parse(Parsing.resaved(text).replace(' ', '\t'))))
        .isEqualTo(script);
    script.ifPresent(parsed -> assertThat(FaultScript.parse(parsed.toString())).isEqualTo(parsed));
    assertThat(FaultScript.parse("# " + text.lines().findFirst().orElse("")))
        .isEqualTo(FaultScript.empty());
  }

  static void scenario(byte[] input) throws InterruptedException {
    String text = Parsing.text(input);
    Verdict parsed = parse(text);
    Parsing.assertClear(parsed.reason());
    assertThat(parse(Parsing.resaved(text).replace(' ', '\t')).reason()).isEqualTo(parsed.reason());
    if (parsed.outcome() != Verdict.Outcome.MALFORMED && !COSTLY.matcher(text).find()) {
      assertThat(Scenario.of("fuzzed", text).run("gni-sim").reason())
          .doesNotContain(" threw ", "Exception");
    }
  }

  /** A well-formed scenario gets as far as its first fabric. */
  private static Verdict parse(String text) throws InterruptedException {
    return Scenario.of("fuzzed", text)
        .run(
            Job.current(),
            _ -> {
              throw new FabricException(ErrorCode.ENODATA, "well-formed");
            });
  }

  /** Each line is a variable: its first character picks the name. */
  static void launchVariables(byte[] input) throws Exception {
    Map<String, String> variables = new HashMap<>();
    Parsing.text(input)
        .lines()
        .filter(line -> !line.isEmpty())
        .forEach(
            line ->
                variables.put(VARIABLES.get(line.charAt(0) % VARIABLES.size()), line.substring(1)));
    LaunchEnvironment launch = new LaunchEnvironment(variables);
    Parsing.attempt(launch::rank).ifPresent(rank -> assertThat(rank).isNotNegative());
    Parsing.attempt(launch::ranksOnHost).ifPresent(ranks -> assertThat(ranks).isPositive());
    Parsing.attempt(() -> launch.cpusOnHost(1)).ifPresent(cpus -> assertThat(cpus).isNotNegative());
    var _ =
        Parsing.attempt(
            () -> {
              launch.checkJoinable("Program.java");
              return launch;
            });
  }
}
