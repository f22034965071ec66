package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.CLASS_PATH;
import static io.jfabric.cli.launch.Shell.FABRIC;
import static io.jfabric.cli.launch.Shell.JAVA;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spawning, and ports between jobs. */
class SpawnTest extends ShellFixture {
  private static final String FAMILIES = Families.class.getName();

  private Shell.Result run(String command, String role) throws Exception {
    return shell.fabric((command + " -n 2 " + FAMILIES + " " + role).split(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run --provider tcp",
        "run --threads",
        "sim --strict --twice --report run.html",
        "sim --hostile"
      })
  void threeGenerationsWorkTogetherAndEndApart(String command) throws Exception {
    var result = run(command, "parent").succeeded();

    assertThat(result.lines())
        .containsExactly(
            "child 0 of app 0 [child, a b, ]",
            "child 1 of app 0 [child, a b, ]",
            "child 2 of app 1 heard hello [child, c]");
    assertThat(result.err()).doesNotContainIgnoringCase("warn");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "sim"})
  void aJobThatNeverConnectsIsAnErrorOnEveryRank(String command) throws Exception {
    assertThat(run(command, "failures").succeeded().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("class NoSuchClass"),
            line -> assertThat(line).contains("the program ended without calling MPI.Init"),
            line -> assertThat(line).contains("nowhere, which is no folder"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "run --threads", "sim"})
  void aChildsFailureEndsItsParent(String command) throws Exception {
    assertThat(run(command, "mourner").failed().err()).contains("the child is unwell");
  }

  @Test
  void aSpawnedJobIsNamedAsOneAndItsParentsExitCodeStands() throws Exception {
    shell.environment.put("FABRIC_STALL_WARNING", "300ms");
    shell.write(
        "Own.java",
        """
        import java.nio.file.*;
        import mpi.*;
        public class Own {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            if (args.length > 0) Intercomm.getParent().recv(new int[1], 1, MPI.INT, 0, 0);
            MPI.COMM_WORLD.spawn("Own", new String[] {"child"}, 1, MPI.INFO_NULL, 0, null);
            while (Files.notExists(Path.of("go"))) Thread.sleep(20);
            System.exit(3);
          }
        }
        """);
    var job = shell.start("", Shell.FABRIC, "run", "-n", "1", "Own.java");
    Shell.await(() -> Files.readString(job.err()).contains("MPI_Recv") || !job.process().isAlive());
    shell.write("go", "");

    assertThat(job.finish().failed().err())
        .contains("the job failed: rank 0 exited with code 3")
        .containsPattern("No progress .* in a spawned job while waiting for MPI_Recv")
        .doesNotContain("the launcher was interrupted", "aborted the job");
  }

  @Test
  void aSourceFileSpawnsItsOwnClassAndAnyExecutable() throws Exception {
    shell
        .write(
            "sub/start",
            "#!/bin/sh\nexec " + JAVA + " -cp " + CLASS_PATH + " " + FAMILIES + " grandchild\n")
        .toFile()
        .setExecutable(true);
    shell.write(
        "Own.java",
        """
        import mpi.*;
        public class Own {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            if (args.length > 0) {
              Intercomm.getParent().sendObject(new java.io.File("start").exists(), 0, 0);
            } else {
              Info info = new Info();
              info.set("wdir", "sub");
              for (String command : new String[] {"Own", "./start"}) {
                Intercomm child = MPI.COMM_WORLD.spawn(command, new String[] {"x"}, 1, info, 0, null);
                System.out.println(child.recvObject(Object.class, 0, 0));
              }
            }
            MPI.Finalize();
          }
        }
        """);

    assertThat(shell.fabric("run", "-n", "1", "Own.java").succeeded().lines())
        .containsExactly("true", "hello");
    assertThat(shell.leftovers()).noneMatch(file -> file.toString().endsWith(".jar"));
  }

  @Test
  void underAnotherLauncherItSpawnsOnTheCallersHost() throws Exception {
    assertThat(Start.MPIRUN_JAVA.run(shell, FAMILIES, "parent").succeeded().lines()).hasSize(3);
  }

  @Test
  void aServerOutlivesItsClientsAndKeepsStrangersOut() throws Exception {
    shell.environment.put("FABRIC_PROVIDER", "tcp");
    var server = shell.start("", JAVA, "-cp", CLASS_PATH, FAMILIES, "server", "2");
    String port = server.awaitLines(1).getFirst();
    String key = List.of(port.split(":")).get(4);
    shell.write("forged", port.replace(key, "0".repeat(key.length())));
    shell.write("saved", "\ufeff" + port + "\r\n");
    shell.write("none", "");

    assertThat(client("forged").failed().err()).contains("MPI_ERR_PORT", "has another key");
    assertThat(client("saved", "crash").exitCode()).isEqualTo(3);
    shell.run(FABRIC, "run", "-n", "2", FAMILIES, "client", "none").succeeded();

    server.finish().succeeded();
    assertThat(client("none").failed().err()).contains("MPI_ERR_NAME");
    assertThat(client("saved").failed().err()).contains("MPI_ERR_PORT").doesNotContain(key);
  }

  private Shell.Result client(String... arguments) throws Exception {
    return shell.run(Shell.concat(List.of(JAVA, "-cp", CLASS_PATH, FAMILIES, "client"), arguments));
  }
}
