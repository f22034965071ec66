package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.FABRIC;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.JsonText;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The page, the trace and the figures of real runs. */
class ProfileTest extends ShellFixture {
  private static final String TROUBLES = Troubles.class.getName();

  @ParameterizedTest
  @EnumSource(names = {"RUN", "THREADS", "MPIRUN_JAVA"})
  void theFiguresSayWhichLineWaitedAndWhy(Start start) throws Exception {
    shell.environment.put("FABRIC_FIGURES_FILE", "run.json");
    start.run(shell, TROUBLES, "late").succeeded();

    assertBlamesRankOne();
    JsonText figures = figures();
    assertThat(figures.with("halo").number("count")).isEqualTo(6);
    assertThat(figures.with("MPI_Send").number("bytes")).isEqualTo(300);
  }

  @Test
  void clocksAgreeAcrossHosts() throws Exception {
    // A time namespace puts the other host's monotonic clock a day ahead.
    var remote =
        shell.write(
            "shifted",
            "#!/bin/sh\nexec ssh \"$1\" unshare --time --monotonic 86400 --fork \"$2\"\n");
    assertThat(remote.toFile().setExecutable(true)).isTrue();
    shell
        .runOnTwoHosts(
            FABRIC,
            "run",
            "-n",
            "2",
            "--hosts",
            "localhost,west",
            "--remote-shell",
            remote.toString(),
            "--figures",
            "run.json",
            TROUBLES,
            "late")
        .succeeded();

    assertBlamesRankOne();
    assertThat(figures().number("nanos")).isLessThan(3600e9);
  }

  @Test
  void aJobThatFailsLeavesItsPageAndItsTrace() throws Exception {
    shell
        .fabric(
            "run", "-n", "2", "--report", "a run.html", "--trace", "trace.json", TROUBLES, "throw")
        .failed();

    assertThat(folder.resolve("a run.html"))
        .content()
        .contains(
            "the mesh is inverted", "Troubles.timeLateSender(Troubles.java:", "halo &#60;1&#62;")
        .doesNotContain("halo <1>");
    assertThat(folder.resolve("trace.json")).content().contains("MPI_Recv", "collector");
  }

  @Test
  void twoOutputsCannotShareAFile() throws Exception {
    var result =
        shell.fabric(
            "run",
            "-n",
            "1",
            "--trace",
            "run.json",
            "--figures",
            "run.json",
            MpiRanks.class.getName(),
            "sum");
    assertThat(result.failed().err()).contains("run.json is named twice");
  }

  private void assertBlamesRankOne() throws Exception {
    JsonText receive = figures().with("\"MPI_Recv\"", "Troubles.timeLateSender(Troubles.java:");
    assertThat(receive.number("calls")).isEqualTo(3);
    assertThat(receive.number("lateSenderNanos"))
        .isPositive()
        .isLessThanOrEqualTo(receive.number("nanos"));
    assertThat(receive.number("lateReceiverNanos")).isZero();
  }

  private JsonText figures() throws Exception {
    return new JsonText(Files.readString(folder.resolve("run.json")));
  }
}
