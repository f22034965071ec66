package io.jfabric.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.JsonText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That reports blame the right rank, line and cause. A body's first line is line 7. */
class ExplanationsTest {
  private static final String BEGIN =
      "MPI.Init(args); var world = MPI.COMM_WORLD; int[] v = {0};\n";

  @TempDir Path folder;

  @Test
  void aRanksOwnSleepIsNobodysFault() throws IOException {
    JsonText figures =
        figures(
            """
            for (int i = 0; i < 3; i++) {
              world.allReduce(v, 1, MPI.INT, MPI.SUM);
              job.sleep(java.time.Duration.ofMillis(10));
            }
            """);

    assertThat(figures.objectsWith("forRank"))
        .isNotEmpty()
        .allSatisfy(pair -> assertThat(pair.number("nanos")).isLessThan(1e6));
  }

  @Test
  void waitsHaveTheirReasonsAndTheCriticalPathItsCause() throws IOException {
    JsonText figures =
        figures(
            """
            var late = java.time.Duration.ofMillis(job.rank() == 1 ? 10 : 0);
            job.charge(late);
            world.barrier();
            job.charge(late);
            if (job.rank() == 1) world.send(v, 1, MPI.INT, 0, 0);
            if (job.rank() == 0) world.recv(v, 1, MPI.INT, 1, 0);
            job.charge(late);
            if (job.rank() == 0) world.sSend(v, 1, MPI.INT, 1, 0);
            if (job.rank() == 1) world.recv(v, 1, MPI.INT, 0, 0);
            """);

    assertThat(figures.with("MPI_Barrier", "Sample.java:10").number("imbalanceNanos"))
        .isBetween(29e6, 31e6);
    assertThat(figures.with("MPI_Recv", "Sample.java:13").number("lateSenderNanos"))
        .isBetween(9e6, 11e6);
    assertThat(figures.with("MPI_Ssend").number("lateReceiverNanos")).isBetween(9e6, 11e6);
    assertThat(figures.with("activity", "before MPI_Barrier").number("nanos")).isBetween(9e6, 11e6);
  }

  @Test
  void theCallsThatOpenAnEpochAreInTheTable() throws IOException {
    JsonText figures =
        figures(
            """
            Win win = new Win(MPI.newIntBuffer(1), 1, 1, MPI.INFO_NULL, world);
            win.post(world.getGroup(), 0);
            win.start(world.getGroup(), 0);
            win.complete();
            win.waitFor();
            win.lockAll(0);
            win.sync();
            win.unlockAll();
            win.free();
            """);

    assertThat(figures.with("MPI_Win_post", "Sample.java:9").number("calls")).isEqualTo(4);
    assertThat(figures.with("MPI_Win_start", "Sample.java:10").number("calls")).isEqualTo(4);
    assertThat(figures.with("MPI_Win_lock_all", "Sample.java:13").number("calls")).isEqualTo(4);
    assertThat(figures.with("MPI_Win_sync", "Sample.java:14").number("calls")).isEqualTo(4);
  }

  @Test
  void aCallOfSeveralCollectivesCountsOnce() throws IOException {
    JsonText figures =
        figures(
            """
            world.split(0, 0).free();
            world.createCart(new int[] {2, 2}, new boolean[2], false).sub(new boolean[2]);
            world.createDistGraph(new int[0], new int[0], new int[0], MPI.INFO_NULL, false);
            new Win(MPI.newIntBuffer(1), 1, 1, MPI.INFO_NULL, world).free();
            new File(world, "%s", MPI.MODE_CREATE | MPI.MODE_RDWR).close();
            world.bcastObject("x".repeat(1000), String.class, 0);
            """
                .formatted(folder.resolve("data")));

    for (String call :
        List.of(
            "MPI_Comm_split",
            "MPI_Cart_create",
            "MPI_Cart_sub",
            "MPI_Dist_graph_create",
            "MPI_Win_create",
            "MPI_Win_free",
            "MPI_File_open",
            "MPI_File_close",
            "bcastObject")) {
      assertThat(figures.with("call", call).number("calls")).as(call).isEqualTo(4);
    }
    assertThat(figures.with("call", "bcastObject").number("bytes")).isGreaterThan(4000);
  }

  @Test
  void eachCallsChecksNameItsOwnLine() throws IOException {
    String body =
        """
        world.iRecv(new int[1], 1, MPI.INT, 0, 1);
        world.iRecv(new int[1], 1, MPI.INT, 0, 2);
        world.dup();
        MPI.Finalize();
        """;

    assertThat(fail(body, "-n", "1"))
        .containsPattern("tag 1,.*Sample.java:8")
        .containsPattern("tag 2,.*Sample.java:9")
        .contains("Sample.java:10");
  }

  @Test
  void aSendThatWaitsForRoomKeepsItsOwnLine() throws IOException {
    String body =
        """
        Request[] sends = new Request[40];
        for (int i = 0; i < 40; i++) sends[i] = world.iSend(new int[9000], 9000, MPI.INT, 1 - job.rank(), i);
        Request.waitAll(sends);
        """;
    String report = fail(body, "-n", "2", "--hostile");

    assertThat(report.split("MPI_Isend", -1)).hasSizeGreaterThan(2);
    assertThat(report)
        .doesNotContainPattern("MPI_Isend\\([^)]*\\) at Sample.main\\(Sample.java:10");
  }

  @Test
  void aWrongTagIsNotBlamedOnBuffering() throws IOException {
    String body =
        """
        if (job.rank() == 0) world.send(v, 1, MPI.INT, 1, 5);
        else world.recv(v, 1, MPI.INT, 0, 6);
        """;

    assertThat(fail(body, "-n", "2", "--hostile")).contains("tag 5").doesNotContain("not buffered");
  }

  @Test
  void aCollectivesMessagesAreNoNearMatches() throws IOException {
    String body =
        """
        if (job.rank() == 0) world.bcast(v, 1, MPI.INT, 0);
        else world.recv(v, 1, MPI.INT, 0, 6);
        """;

    assertThat(fail(body, "-n", "2")).contains("MPI_Recv").doesNotContain("MPI_Bcast(");
  }

  @Test
  void aHostileRunSpoilsAReceiveBufferUntilItsWait() throws IOException {
    String body =
        """
        Request receive = world.iRecv(v, 1, MPI.INT, 1 - job.rank(), 0);
        world.sSend(new int[] {42}, 1, MPI.INT, 1 - job.rank(), 0);
        world.barrier();
        int early = v[0];
        receive.waitFor();
        System.out.println((early == 42) + " " + v[0]);
        MPI.Finalize();
        """;

    assertThat(
            Output.simulate(folder, BEGIN + body, "-n", "2", "--hostile", "--seeds", "5")
                .exitsWith(0)
                .lines())
        .containsOnly("false 42");
  }

  @Test
  void simultaneousMessagesEachHaveTheirOwnSliceInTheTrace() throws IOException {
    Path trace = folder.resolve("trace.json");
    String body =
        """
        for (int to = 1; to < 4 && job.rank() == 0; to++) world.send(v, 1, MPI.INT, to, 0);
        if (job.rank() > 0) world.recv(v, 1, MPI.INT, 0, 0);
        MPI.Finalize();
        """;
    Output.simulate(folder, BEGIN + body, "-n", "4", "--trace", trace.toString()).exitsWith(0);

    List<JsonText> starts = new JsonText(Files.readString(trace)).objectsWith("\"ph\":\"s\"");
    assertThat(starts)
        .hasSize(3)
        .extracting(start -> List.of(start.number("tid"), start.number("ts")))
        .doesNotHaveDuplicates();
  }

  private String fail(String body, String... options) throws IOException {
    return Output.simulate(folder, BEGIN + body + "MPI.Finalize();", options).exitsWith(1).err();
  }

  private JsonText figures(String body) throws IOException {
    Path file = folder.resolve("figures.json");
    Output.simulate(
            folder, BEGIN + body + "MPI.Finalize();", "-n", "4", "--figures", file.toString())
        .exitsWith(0);
    return new JsonText(Files.readString(file));
  }
}
