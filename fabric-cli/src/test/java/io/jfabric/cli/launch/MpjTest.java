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

  /** Rank 1 sends to rank 0, and ends as the argument says. No rank calls Finalize in time. */
  private static final String NO_FINALIZE =
      """
      import mpi.*;
      public class App {
        public static void main(String[] args) {
          String end = MPI.Init(args)[0];
          int[] data = new int[100_000];
          Runnable send = () -> {
            data[data.length - 1] = 7;
            MPI.COMM_WORLD.Send(data, 0, data.length, MPI.INT, 0, 0);
          };
          if (MPI.COMM_WORLD.Rank() == 0) {
            MPI.COMM_WORLD.Recv(data, 0, data.length, MPI.INT, 1, 0);
            System.out.println("got " + data[data.length - 1]);
            return;
          }
          if (MPI.COMM_WORLD.Rank() > 1) {
            return;
          }
          Thread main = Thread.currentThread();
          switch (end) {
            case "return" -> send.run();
            case "worker" -> new Thread(() -> {
                  try {
                    main.join(300);
                  } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                  }
                  send.run();
                }).start();
            case "hook" -> {
              Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    MPI.Finalize();
                    System.out.println("hook");
                  }));
              send.run();
            }
            case "exit" -> System.exit(0);
            case "throw" -> {
              main.setUncaughtExceptionHandler((_, e) -> System.err.println("handled " + e));
              throw new IllegalStateException("broken");
            }
            default -> {}
          }
        }
      }
      """;

  private Shell.Result run(String command, String argument) throws Exception {
    String[] line =
        Shell.concat(
            List.of(Shell.FABRIC), (command + " --api MPJ App.java " + argument).split(" "));
    if (command.equals("exec")) {
      Shell.needs("mpiexec.hydra");
      line = Shell.concat(List.of("mpiexec.hydra", "-n", "2"), line);
    }
    return shell.run(line);
  }

  private void compile(String program) throws Exception {
    String source = shell.write("App.java", program).toString();
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "-cp", Shell.MPJ_CLASSES, source))
        .isZero();
  }

  /** Of two class paths, {@code java} takes the last. */
  private Shell.Result runStarter(String argument) throws Exception {
    String path = ".:" + Shell.CLASS_PATH.replace(Shell.MPI_CLASSES, Shell.MPJ_CLASSES);
    return Start.HYDRA_JAVA.run(shell, 2, "-cp", path, "io.jfabric.mpj.Starter", "App", argument);
  }

  @ParameterizedTest
  @ValueSource(strings = {"run -n 2", "run --threads -n 2", "sim -n 2", "exec"})
  void everyCommandStartsAProgramWithTheLaunchersArguments(String command) throws Exception {
    shell.write("App.java", APP);

    assertThat(run(command, "in").succeeded().lines())
        .containsExactlyInAnyOrder("0 0 2 smpdev in in", "1 1 2 smpdev in in");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run -n 2", "run --threads -n 2", "sim -n 2", "exec"})
  void aRankIsFinalizedWhenItsThreadsHaveEndedButNotWhenItExits(String command) throws Exception {
    shell.write("App.java", NO_FINALIZE);

    assertThat(run(command, "return").succeeded().lines()).containsExactly("got 7");
    assertThat(run(command, "worker").succeeded().lines()).containsExactly("got 7");
    assertThat(run(command, "hook").succeeded().lines()).containsExactlyInAnyOrder("got 7", "hook");
    assertThat(run(command, "exit").failed().err()).contains("without calling MPI.Finalize()");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run -n 2", "run --threads -n 2", "sim -n 2", "exec"})
  void aRankThatThrowsIsNotFinalizedWhoeverHandlesThat(String command) throws Exception {
    shell.write("App.java", NO_FINALIZE);

    assertThat(run(command, "throw").failed().err()).contains("broken").doesNotContain("eadlock");
  }

  @Test
  void norIsOneUnderPlainJavaAndTheStarter() throws Exception {
    compile(NO_FINALIZE);

    assertThat(runStarter("return").succeeded().lines()).containsExactly("got 7");
    assertThat(runStarter("throw").failed().err()).contains("broken").doesNotContain("eadlock");
  }

  @Test
  void theChecksAllowASendFromTheArrayOfAPendingReceive() throws Exception {
    shell.write(
        "App.java",
        """
        import mpi.*;
        public class App {
          public static void main(String[] args) {
            MPI.Init(args);
            int[] data = {7};
            Request receive = MPI.COMM_WORLD.Irecv(data, 0, 1, MPI.INT, 0, 0);
            MPI.COMM_WORLD.Send(data, 0, 1, MPI.INT, 0, 0);
            receive.Wait();
            MPI.Finalize();
          }
        }
        """);

    assertThat(run("sim -n 1 --strict", "").succeeded().err()).doesNotContain("pending");
  }

  @Test
  void theChecksSeeReceivesOverlapThoughEachIsStaged() throws Exception {
    shell.write(
        "App.java",
        """
        import mpi.*;
        public class App {
          public static void main(String[] args) {
            MPI.Init(args);
            int[] data = new int[3];
            Request first = MPI.COMM_WORLD.Irecv(data, 0, 2, MPI.INT, 0, 0);
            Request second = MPI.COMM_WORLD.Irecv(data, 1, 2, MPI.INT, 0, 0);
            MPI.COMM_WORLD.Send(new int[2], 0, 2, MPI.INT, 0, 0);
            MPI.COMM_WORLD.Send(new int[2], 0, 2, MPI.INT, 0, 0);
            Request.Waitall(new Request[] {first, second});
            MPI.Finalize();
          }
        }
        """);

    assertThat(run("sim -n 1", "").failed().err()).contains("App.java:7) overlaps, by 4 bytes");
  }

  @Test
  void onlyTheChecksWarnOfAMissingFinalize() throws Exception {
    shell.write("App.java", NO_FINALIZE);

    assertThat(run("run -n 2 --checks", "return").err())
        .contains("rank 0 ends without MPI.Finalize()");
    assertThat(run("sim -n 64", "return").succeeded().err())
        .contains("ranks 0-63: each rank ends without MPI.Finalize()");
    assertThat(run("run -n 2", "return").succeeded().err()).doesNotContain("Finalize");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run -n 2", "run --threads -n 2", "sim -n 2"})
  void waitingForARankThatHasReturnedIsADeadlock(String command) throws Exception {
    shell.write("App.java", NO_FINALIZE);
    shell.environment.put("FABRIC_STALL_WARNING", "300ms");

    assertThat(run(command, "silent").failed().err())
        .contains("eadlock", "MPI_Recv(source 1", "rank 1: MPI_Finalize at the program's end");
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
    compile(APP);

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
