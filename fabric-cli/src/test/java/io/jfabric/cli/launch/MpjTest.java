package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MpjTest extends ShellFixture {
  private static final String APP =
      """
      import java.io.*;
      import mpi.*;
      public class App {
        static int rank;
        public static void main(String[] args) {
          String[] own = MPI.Init(args);
          rank = MPI.COMM_WORLD.Rank();
          Object[] file = {rank == 0 ? new File(own[0]) : null};
          MPI.COMM_WORLD.Bcast(file, 0, 1, MPI.OBJECT, 0);
          System.out.println(rank + " " + String.join(" ", args) + " " + file[0]);
          MPI.Finalize();
        }
      }
      """;

  @ParameterizedTest
  @ValueSource(strings = {"run -n 2", "run --threads -n 2", "sim -n 2", "exec"})
  void everyCommandStartsAProgramWithTheLaunchersArguments(String command) throws Exception {
    shell.write("App.java", APP);
    String[] line =
        Shell.concat(List.of(Shell.FABRIC), (command + " --api MPJ App.java in").split(" "));
    if (command.equals("exec")) {
      Shell.needs("mpiexec.hydra");
      line = Shell.concat(List.of("mpiexec.hydra", "-n", "2"), line);
    }

    assertThat(shell.run(line).succeeded().lines())
        .containsExactlyInAnyOrder("0 0 2 smpdev in in", "1 1 2 smpdev in in");
  }

  @Test
  void aSourceForTheOtherApiIsToldSo() throws Exception {
    shell.write("App.java", APP);

    assertThat(shell.fabric("run", "-n", "1", "App.java").failed().err())
        .contains("App.java is written for MPJ Express (mpiJava 1.2): add --api mpj");
    assertThat(
            shell
                .fabric("run", "-n", "1", "--api", "mpj", Shell.ROOT + "/examples/mpi/Sum.java")
                .failed()
                .err())
        .contains("is written for Open MPI's bindings: drop --api mpj");
  }

  @Test
  void aClassThatDoesNotLinkIsToldSo() throws Exception {
    String source = shell.write("App.java", APP).toString();
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "-cp", Shell.MPJ_CLASSES, source))
        .isZero();

    assertThat(shell.fabric("run", "-n", "1", "App", "in").failed().err())
        .contains("add --api mpj");
    assertThat(shell.fabric("sim", "-n", "1", "App", "in").failed().err())
        .contains("add --api mpj");
    assertThat(
            shell.fabric("run", "-n", "1", "-cp", ".:" + Shell.MPJ_CLASSES, "App").failed().err())
        .contains("both fabric-mpi and fabric-mpj");
  }

  @Test
  void badChoicesAreRefused() throws Exception {
    assertThat(
            shell
                .fabric("run", "-n", "1", "--api", "mpj", "-cp", Shell.MPI_CLASSES, "App")
                .failed()
                .err())
        .contains(Shell.MPI_CLASSES + " brings another package mpi");
    Shell.Result unknown = shell.fabric("run", "-n", "1", "--api", "pvm", "App");
    assertThat(unknown.exitCode()).isEqualTo(2);
    assertThat(unknown.err()).contains("there is no API \"pvm\"");
  }

  @Test
  void theTrainingJobRunsToItsEnd() throws Exception {
    shell
        .fabric(
            "run", "-n", "2", "--cores-per-rank", "0", "--api", "mpj", AotBuild.MPJ_TRAINING_JOB)
        .succeeded();
  }
}
