package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.FABRIC;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a real job says when it stalls, and when it ends itself. */
class HangsTest extends ShellFixture {
  private static final String TROUBLES = Troubles.class.getName();

  @BeforeEach
  void stallSoon() {
    shell.environment.put("FABRIC_STALL_WARNING", "300ms");
  }

  @ParameterizedTest
  @EnumSource(names = {"RUN", "THREADS", "HYDRA_JAVA"})
  void aCertainDeadlockEndsTheJobWithOneReport(Start start) throws Exception {
    assertExplained(start.run(shell, TROUBLES, "tag"));
  }

  @Test
  void itDoesSoAcrossHosts() throws Exception {
    assertExplained(
        shell.runOnTwoHosts(FABRIC, "run", "-n", "2", "--hosts", "east,west", TROUBLES, "tag"));
  }

  private static void assertExplained(Shell.Result result) {
    assertThat(result.failed().err())
        .containsOnlyOnce("fabric: deadlock")
        .containsPattern("rank 0: MPI_Recv\\(source 1, tag 6, .*\\(Troubles.java:\\d+\\)")
        .contains("Cycle: 0 -> 1 -> 0", "tag 5");
  }

  @Test
  void aSettingKeepsADeadlockedJob() throws Exception {
    shell.environment.put("FABRIC_DEADLOCK_ABORT", "false");
    var job = start("tag");
    awaitError(job, "fabric: deadlock");

    assertThat(status(job)).contains("deadlock", "Cycle: 0 -> 1 -> 0");
    assertThat(job.process().isAlive()).isTrue();
  }

  @Test
  void aRankThatComputesIsNamedAndEndsNothing() throws Exception {
    var job = start("slow");
    job.awaitLines(1);
    awaitError(job, "still waiting");

    assertThat(status(job))
        .containsPattern("rank 0: MPI_Barrier.*Troubles.java")
        .containsPattern("rank 1: .*outside the library.*Troubles.compute");
    shell.write("go", "");
    job.finish().succeeded();
  }

  @Test
  void aThreadThatMayYetSendKeepsTheJob() throws Exception {
    var job = start("worker");
    awaitError(job, "\"courier\", which may yet act");

    shell.write("go", "");
    job.finish().succeeded();
  }

  @Test
  void aStoppedRankEndsNothing() throws Exception {
    var job = start("slow");
    job.awaitLines(1);
    String[] ranks =
        job.process()
            .children()
            .filter(child -> child.info().command().orElse("").endsWith("/java"))
            .sorted()
            .map(child -> Long.toString(child.pid()))
            .toArray(String[]::new);
    shell.run("kill", "-STOP", ranks[1]).succeeded();
    awaitError(job, "did not answer");

    shell.write("go", "");
    shell.run("kill", "-CONT", ranks[1]).succeeded();
    job.finish().succeeded();
  }

  @Test
  void statusSaysWhenAProcessIsNoRank() throws Exception {
    assertThat(shell.fabric("status", "999999999").failed().err()).contains("999999999");
  }

  private Shell.Running start(String trouble) throws Exception {
    return shell.start("", FABRIC, "run", "-n", "2", TROUBLES, trouble);
  }

  private String status(Shell.Running job) throws Exception {
    return shell.fabric("status", Long.toString(job.process().pid())).succeeded().out();
  }

  private static void awaitError(Shell.Running job, String text) throws Exception {
    Shell.await(() -> Files.readString(job.err()).contains(text) || !job.process().isAlive());
    assertThat(job.err()).content().contains(text);
  }
}
