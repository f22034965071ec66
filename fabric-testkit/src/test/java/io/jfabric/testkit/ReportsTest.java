package io.jfabric.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.TestAbortedException;

/** What a user reads when a test fails. */
class ReportsTest {
  private static final String LINE = "\\(Cases\\.java:\\d+\\)";

  @Test
  void ranksInTheSameStateShareALineAndTheOddOneStandsAlone() {
    assertThat(report("ring"))
        .contains("deadlock at", "(seed 0)", "-Dfabric.seed=0")
        .contains("ranks 0-16, 18-63: MPI_Recv(source rank+1, tag 7, MPI_COMM_WORLD) at ")
        .containsPattern("rank 17: MPI_Recv\\(source 18, tag 8.*" + LINE)
        .contains("Cycle: 0 -> 1 -> 2 -> 3 -> 4 -> 5 -> ... -> 62 -> 63 -> 0 (64 ranks")
        .hasLineCount(6);
  }

  @Test
  void aMessageThatNearlyFitsIsNamed() {
    assertThat(report("wrongTag"))
        .contains("rank 1: MPI_Recv(source 0, tag 42")
        .containsPattern("rank 0 sent MPI_Send\\(dest 1, tag 41.*" + LINE + ": the tag");
  }

  @Test
  void endlessPollingIsCaught() {
    assertThat(report("polls"))
        .contains("endless polling", "Request.test at", "MPI_Irecv(source ANY_SOURCE, tag 5");
  }

  @Test
  void aRankBlockedOutsideTheLibraryIsShownWithItsStack() {
    assertThat(report("blocksOutside"))
        .contains("Rank 1 is blocked outside the library", "CountDownLatch.await")
        .containsPattern("blocksOutside" + LINE);
  }

  @Test
  void aRaceIsShrunkAndItsPropertyReplaysIt() {
    String report = report("race");
    assertThat(report).containsPattern("to [12], which the run needs to fail:\n.* is .* late");
    String seed = report.substring(report.lastIndexOf('=') + 1);
    assertThat(seed).isNotEqualTo("0");
    assertThat(failures("race", Map.of("fabric.seed", seed)).getFirst()).hasMessage(report);
    assertThat(failures("race", Map.of("fabric.seed", "0"))).isEmpty();
    assertThat(failures("race", Map.of("fabric.seeds", seed))).isEmpty();
  }

  @Test
  void exploringFindsARaceAndItsPropertyReplaysIt() {
    String report = report("exploredRace");
    assertThat(report).containsPattern("MPI_Recv.*" + LINE + " takes rank 2's MPI_Send");
    String token = report.substring(report.lastIndexOf('=') + 1);
    assertThat(failures("exploredRace", Map.of("fabric.replay", token)).getFirst())
        .hasMessage(report.replaceFirst("\nFound in run.*", ""));
  }

  @Test
  void aRunTooLongToSearchStillLosesTheDelaysThatItDoesNotNeed() {
    assertThat(report("sendsFirstAfterALongRun"))
        .contains("to 1, which the run needs to fail", "sends are not buffered")
        .doesNotContain(" late");
  }

  @Test
  void hostileModeBuffersNoSend() {
    assertThat(report("sendsFirstOnceInContact"))
        .contains("MPI_Send(dest 1, tag 1", "sends are not buffered");
  }

  @Test
  void misuseComesWithItsLines() {
    assertThat(report("overlaps")).containsPattern(LINE + " overlaps, by 4 bytes, .*" + LINE);
    assertThat(report("leavesAMessage"))
        .containsPattern("MPI_Send\\(dest 1, tag 3.*" + LINE + " was never received");
    assertThat(report("leavesAnEndpoint")).containsPattern(LINE + " was never closed");
  }

  @Test
  void aSecondRunThatDiffersIsNamedAtItsFirstDifference() {
    assertThat(report("differs"))
        .contains("not deterministic", "carries other data")
        .containsPattern("rank 1 at .*MPI_Bcast.*" + LINE);
  }

  @Test
  void aFailedAssertionKeepsItsRankAndStackOnEveryProvider() {
    assertThat(failures("asserts", Map.of()))
        .hasSize(3)
        .allSatisfy(
            failure -> {
              assertThat(failure).hasMessageContainingAll("rank 1", "[the rank]");
              assertThat(failure.getCause()).hasStackTraceContaining("Plain.asserts(Cases.java:");
            });
  }

  @Test
  void exitsAndAbortsFailTheTestAndSpareTheJvm() {
    assertThat(failures("exits", Map.of()))
        .hasSize(3)
        .allSatisfy(failure -> assertThat(failure).hasMessageContainingAll("rank 1", "exit(0)"));
    assertThat(report("halts")).contains("status 9").containsPattern("halts" + LINE);
    assertThat(report("aborts")).contains("rank 1", "aborted").containsPattern("aborts" + LINE);
  }

  @Test
  void aFailedAssumptionSkipsTheTest() {
    assertThat(failures("assumes", Map.of()))
        .singleElement()
        .isInstanceOf(TestAbortedException.class);
  }

  @Test
  void aPropertyWritesThePage(@TempDir Path folder) {
    failures("wrongTag", Map.of("fabric.report", folder.toString()));
    assertThat(folder.resolve(Cases.WithMpi.class.getName() + ".wrongTag.html"))
        .content()
        .contains("MPI_Recv(source 0, tag 42");
  }

  @Test
  void testsSideBySideReportWhatTheyDoAlone() {
    List<String> names = List.of("ring", "race", "overlaps", "wrongTag", "halts");
    String parallel = "junit.jupiter.execution.parallel.";
    Map<String, String> properties =
        Map.of(
            parallel + "enabled", "true",
            parallel + "mode.default", "concurrent",
            parallel + "config.strategy", "fixed",
            parallel + "config.fixed.parallelism", "4");
    assertThat(failures(names, properties))
        .extracting(Throwable::getMessage)
        .containsExactlyInAnyOrderElementsOf(names.stream().map(ReportsTest::report).toList());
  }

  private static String report(String name) {
    List<Throwable> failures = failures(name, Map.of());
    assertThat(failures).singleElement().isInstanceOf(AssertionError.class);
    return failures.getFirst().getMessage();
  }

  private static List<Throwable> failures(String name, Map<String, String> properties) {
    return failures(List.of(name), properties);
  }

  private static List<Throwable> failures(List<String> names, Map<String, String> properties) {
    var selectors =
        Stream.of(Cases.WithMpi.class, Cases.Plain.class)
            .flatMap(type -> Stream.of(type.getDeclaredMethods()))
            .filter(method -> names.contains(method.getName()))
            .map(method -> selectMethod(method.getDeclaringClass(), method))
            .toList();
    assertThat(selectors).hasSameSizeAs(names);
    List<Throwable> failures = new CopyOnWriteArrayList<>();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .configurationParameters(properties)
                .build(),
            new TestExecutionListener() {
              @Override
              public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                result.getThrowable().ifPresent(failures::add);
              }
            });
    return failures;
  }
}
