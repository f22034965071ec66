package io.jfabric.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.provider.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimCommandTest {
  private static final String RING =
      """
      MPI.Init(args);
      int[] data = new int[256];
      int next = (job.rank() + 1) % job.size();
      MPI.COMM_WORLD.sendRecvReplace(data, 256, MPI.INT, next, 0, MPI.ANY_SOURCE, 0);
      MPI.COMM_WORLD.allReduce(data, 1, MPI.INT, MPI.SUM);
      MPI.Finalize();
      """;

  @TempDir Path folder;

  @Test
  void staticsAreEachRanksOwnUnlessShared() throws IOException {
    String body =
        "count++; System.out.print(\"count \"); job.barrier(); System.out.println(count);";
    assertThat(simulate(body, "-n", "3").exitsWith(0).lines())
        .containsExactly("count 1", "count 1", "count 1");
    assertThat(simulate(body, "-n", "2", "--shared-statics").lines())
        .containsExactly("count 2", "count 2");
  }

  @Test
  void aRankThatExitsEndsAloneUnlessItFails() throws IOException {
    String body =
        "if (job.rank() == 0) System.exit(%s); Thread.sleep(2500); System.out.println(\"on\");";
    Output alone = simulate(body.formatted(0), "-n", "2").exitsWith(0);
    assertThat(alone.lines()).containsExactly("on");
    assertThat(alone.err()).contains("predicted time 2.500 s", "traffic 0 B");
    assertThat(simulate(body.formatted(7), "-n", "2").exitsWith(1).err())
        .contains("rank 0", "status 7", "Sample.java:7");
  }

  @Test
  void computingIsFreeUnlessMeasured() throws IOException {
    String body =
        """
        long start = job.nanoTime(), real = System.nanoTime();
        while (System.nanoTime() - real < 20_000_000) {}
        System.out.println(job.nanoTime() - start >= 20_000_000);
        """;
    assertThat(simulate(body, "-n", "1").lines()).containsExactly("false");
    assertThat(simulate(body, "-n", "1", "--cpu-time").lines()).containsExactly("true");
  }

  @Test
  void theChecksDoNotChangeThePrediction() throws IOException {
    assertThat(simulate(RING, "-n", "9", "--no-checks").exitsWith(0).err())
        .contains("9 ranks on aries")
        .isEqualTo(simulate(RING, "-n", "9", "--checks").err());
  }

  @Test
  void aLargeRunThatStallsIsRepeatedInSilenceToExplainIt() throws IOException {
    String body =
        """
        MPI.Init(args);
        if (job.rank() == 0) System.out.println("once");
        MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, job.rank() ^ 1, 4);
        """;
    Output run = simulate(body, "-n", "300", "--shared-statics").exitsWith(1);
    assertThat(run.lines()).containsExactly("once");
    assertThat(run.err()).contains("ranks 0-299: MPI_Recv(source rank^1, tag 4", "Sample.java:9");
  }

  @Test
  void whatIsOnlyUntidyFailsOnlyAStrictRun() throws IOException {
    String body =
        "Domain d = Fabric.open().openDomain(); d.endpoint().addressVector(d.openAddressVector()).open();";
    assertThat(simulate(body, "-n", "2").exitsWith(0).err())
        .contains("warning: ranks 0-1: the endpoint");
    assertThat(simulate(body, "-n", "2", "--strict").exitsWith(1).err()).contains("never closed");
  }

  @Test
  void faultsComeFromAFile() throws IOException {
    Path faults =
        Files.writeString(
            folder.resolve("my faults"), "\uFEFF0 hold 0 1\r\n\r\n3s\trelease 0 1 \r\n");
    assertThat(simulate(RING, "-n", "2", "--faults", faults.toString()).exitsWith(0).err())
        .contains("predicted time 3.000 s");
  }

  @Test
  void jvmOptionsReachTheRanks() throws IOException {
    String body = "if (!Boolean.getBoolean(\"given\")) System.exit(3);";
    Path sample = folder.resolve("Sample.java");
    simulate(body, "-n", "1").exitsWith(1);
    assertThat(Invocation.of("sim", "-n", "1", "-J-Dgiven=true", sample.toString()).exitCode())
        .isZero();
  }

  @Test
  void theFirstRunInAJvmTakesNoThreadOfTheJdkOrTheLibraryForTheProgramsOwn() throws IOException {
    String body = RING + "Thread.sleep(200); if (job.nanoTime() < 200_000_000) System.exit(3);";
    simulate(body, "-n", "4", "-J-Djdk.virtualThreadScheduler.parallelism=4").exitsWith(0);
  }

  @Test
  void oneMisuseIsReportedOnce() throws IOException {
    String body =
        """
        MPI.Init(args);
        int[] data = {0};
        for (int round = 0; round < 3; round++) {
          Request send = MPI.COMM_WORLD.iSend(data, 1, MPI.INT, 0, round);
          data[0]++;
          MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 0, round); send.waitFor();
        }
        MPI.Finalize();
        """;
    assertThat(simulate(body, "-n", "1", "--hostile").exitsWith(1).err())
        .containsOnlyOnce("was changed");
  }

  @ParameterizedTest
  @CsvSource({
    "--seeds=0,1 or more",
    "--fault=1us kill 9,9",
    "--fault=1us bite 0,is no fault",
    "--report=no/where.html,a folder that exists"
  })
  void badOptionsAreBadUsage(String option, String words) throws IOException {
    assertThat(simulate("", "-n", "2", option).exitsWith(2).err()).contains(words);
  }

  @Test
  void endlessFaultFileIsNotRead() throws IOException {
    assertThat(simulate("", "-n", "2", "--faults=/dev/zero").exitsWith(1).err())
        .contains("limit for a fault script is 1048576");
  }

  private Output simulate(String body, String... options) throws IOException {
    return Output.simulate(folder, body, options);
  }
}
