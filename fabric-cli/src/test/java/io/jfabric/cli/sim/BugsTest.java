package io.jfabric.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.provider.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each program of examples/bugs, under the options that its own comment gives. */
class BugsTest {
  private static final Path BUGS = Path.of("..", "examples", "bugs");
  private static final int TWIN_SEEDS = Integer.getInteger("fabric.twin.seeds", 1000);

  static Stream<String> bugs() {
    return Stream.of(
        "ReceiveCycle",
        "SendSend",
        "WildcardRace",
        "BufferReuse",
        "MissingFence",
        "MismatchedCollectives",
        "LostRequest",
        "DeadPeer");
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void theBugIsCaughtAtItsLineAndItsSeedFailsAgain(String name) throws IOException {

    Invocation search = run(name, "--seeds", "100");
    assertThat(search.exitCode()).as(search.err()).isEqualTo(1);
    assertThat(search.err()).contains(siteOfBug(name));

    String seed = search.err().replaceFirst("(?s).*--seed (\\d+).*", "$1");
    Invocation replay = run(name, "--seed", seed);
    assertThat(replay.exitCode()).isEqualTo(1);
    assertThat(replay.err()).isEqualTo(search.err().replace(" in place of --seeds", ""));
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void theTwinRaisesNoAlarm(String name) throws IOException {
    Invocation run = run(name + "Fixed", "--strict", "--seeds", Integer.toString(TWIN_SEEDS));
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.err()).contains("passed", "seed " + (TWIN_SEEDS - 1)).doesNotContain("warning");
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void exploringFindsTheBugAndItsTokenReplaysIt(String name) throws IOException {
    Invocation search = run(name, List.of("--explore"));
    assertThat(search.exitCode()).as(search.err()).isEqualTo(1);
    assertThat(search.err()).contains(siteOfBug(name));

    String token = search.err().replaceFirst("(?s).*--replay (\\S+).*", "$1");
    assertThat(run(name, List.of("--replay", token)).err())
        .isEqualTo(search.err().replaceFirst("Found in run.*\n", ""));
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void exploringClearsTheTwin(String name) throws IOException {
    Invocation run = run(name + "Fixed", List.of("--explore", "--strict"));
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.err()).contains("no failure in all");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SendSend", "WildcardRace", "MissingFence"})
  void aCalmRunHidesTheBug(String name) {
    Invocation run = Invocation.of("sim", "-n", "4", BUGS.resolve(name + ".java").toString());
    assertThat(run.exitCode()).as(run.err()).isZero();
  }

  private static String siteOfBug(String name) throws IOException {
    List<String> source = Files.readAllLines(BUGS.resolve(name + ".java"));
    int index =
        IntStream.range(0, source.size())
            .filter(i -> source.get(i).contains("// BUG"))
            .findFirst()
            .orElseThrow();
    return "(" + name + ".java:" + (index + 1) + ")";
  }

  private static Invocation run(String name, String... options) throws IOException {
    return run(name, Stream.concat(Stream.of("--hostile"), Stream.of(options)).toList());
  }

  private static Invocation run(String name, List<String> options) throws IOException {
    Path file = BUGS.resolve(name + ".java");
    List<String> words = new ArrayList<>(List.of("sim", "-n", "4"));
    Matcher fault = Pattern.compile("--fault '(.*)'").matcher(Files.readString(file));
    if (fault.find()) {
      words.addAll(List.of("--fault", fault.group(1)));
    }
    words.addAll(options);
    words.add(file.toString());
    return Output.of(words).invocation();
  }
}
