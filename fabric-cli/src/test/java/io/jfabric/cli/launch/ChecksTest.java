package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Misuse on real ranks. */
class ChecksTest extends ShellFixture {
  private static final String TROUBLES = Troubles.class.getName();

  @ParameterizedTest
  @CsvSource({
    "RUN, ReceiveCycle",
    "THREADS, BufferReuse",
    "SLURM_PMI2, MismatchedCollectives",
    "RUN, LostRequest"
  })
  void aBugIsExplainedToItsLineAndItsTwinRaisesNoAlarm(Start start, String name) throws Exception {
    Path bug = Shell.ROOT.resolve("examples/bugs/" + name + ".java");
    List<String> source = Files.readAllLines(bug);
    int index =
        IntStream.range(0, source.size())
            .filter(i -> source.get(i).contains("// BUG"))
            .findFirst()
            .orElseThrow();
    int ranks = name.equals("BufferReuse") ? 3 : 2;

    assertThat(start.run(shell, ranks, "--checks", bug.toString()).failed().err())
        .contains("(" + name + ".java:" + (index + 1) + ")");
    String twin = bug.resolveSibling(name + "Fixed.java").toString();
    assertThat(start.run(shell, ranks, "--checks", twin).succeeded().err())
        .doesNotContain("misuse", "warning:", "WARN");
  }

  @ParameterizedTest
  @CsvSource({
    "op, MPI_SUM.*MPI_MAX|MPI_MAX.*MPI_SUM",
    "type, takes as FLOAT a message that rank . sent as INT",
    "write, MPI_Irecv.*(written|changed)"
  })
  void aMistakeFailsACheckedJobAndItsSimulation(String trouble, String pattern) throws Exception {
    for (String command : List.of("run", "sim")) {
      assertThat(shell.fabric(command, "-n", "2", "--checks", TROUBLES, trouble).failed().err())
          .containsPattern(pattern)
          .contains("(Troubles.java:");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RUN", "HYDRA_JAVA"})
  void ranksThatDieAtOnceLeaveNoSockets(Start start) throws Exception {
    shell.environment.put("FABRIC_CHECKS", "true");

    start.run(shell, TROUBLES, "halt").failed();

    Path sockets = Path.of(Files.readString(folder.resolve("sockets")));
    Shell.await(() -> Files.notExists(sockets));
  }

  @Test
  void aRankThatAbortsForMisuseShutsDownInFull() throws Exception {
    assertThat(Start.RUN.run(shell, "--checks", TROUBLES, "scratch").failed().err())
        .contains("misuse");

    assertThat(folder.resolve("scratch")).doesNotExist();
  }

  @Test
  void warningsAndFatalErrorsNameTheProgramsLineAndNoneOfTheLibrarys() throws Exception {
    shell.write(
        "Late.java",
        """
        package mpi.demo;
        import mpi.*;
        public class Late {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            Comm world = MPI.COMM_WORLD;
            if (world.getRank() == 0) world.recv(new int[0], 0, MPI.INT, 1, 0);
            Request shorter = world.iBcast(new int[2], world.getRank() + 1, MPI.INT, 0);
            if (world.getRank() == 1) world.send(new int[0], 0, MPI.INT, 0, 0);
            world.barrier();
            shorter.waitFor();
            if (world.getRank() == 1) world.send(new int[1], 2, MPI.INT, 0, 0);
            MPI.Finalize();
          }
        }
        """);

    assertThat(Start.THREADS.run(shell, "Late.java").failed().err())
        .containsPattern("MPI_Ibcast.*noticed at mpi.demo.Late.main")
        .containsPattern("MPI_ERR_COUNT.*\\s+at mpi.Comm.send");
  }

  @Test
  void shortDataAndUnreceivedMessagesAreAlwaysWarnedOf() throws Exception {
    assertThat(Start.THREADS.run(shell, TROUBLES, "short").succeeded().err())
        .containsPattern("MPI_Bcast.*Troubles.java.* got 4 bytes from rank 0 where 8 were due");
    assertThat(Start.THREADS.run(shell, TROUBLES, "unreceived").succeeded().err())
        .contains("source 1, tag 9", "source 0, tag 9");
  }
}
