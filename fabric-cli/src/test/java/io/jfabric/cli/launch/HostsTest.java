package io.jfabric.cli.launch;

import static io.jfabric.cli.launch.Shell.FABRIC;
import static io.jfabric.cli.launch.Shell.MPI_RANKS;
import static io.jfabric.cli.launch.Shell.NEIGHBOURS;
import static io.jfabric.cli.launch.Shell.RANKS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code fabric run --hosts}, through a real sshd on each of two hosts. */
class HostsTest extends ShellFixture {
  /** Runs a job until its ranks have spoken, then does {@code $0} to the launcher {@code $job}. */
  private static final String DISTURB =
      """
      set -m
      touch spoken
      "$@" > spoken & job=$!
      set +m
      until [ "$(wc -l < spoken)" = 2 ]; do sleep 0.1; done
      eval "$0"
      wait $job
      echo "exit $?, and $(pgrep -fc '[R]ankMain') ranks left"
      while pgrep -f 'launch.[R]ankMain|remote.[A]gent' > /dev/null; do sleep 0.1; done
      """;

  @Test
  void aSourceFileRunsOnTheHostsOfAFile() throws Exception {
    shell.write("my hosts", "\uFEFF# Ours\r\neast slots=2\r\nwest:2\r\n");
    var result =
        shell.runOnTwoHosts(FABRIC, "run", "-n", "4", "--hostfile", "my hosts", NEIGHBOURS);
    assertThat(result.succeeded().lines())
        .containsExactlyInAnyOrder(
            "rank 0 reaches 1 by shm, 2 by tcp, 3 by tcp",
            "rank 1 reaches 0 by shm, 2 by tcp, 3 by tcp",
            "rank 2 reaches 0 by tcp, 1 by tcp, 3 by shm",
            "rank 3 reaches 0 by tcp, 1 by tcp, 2 by shm");
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void argumentsOptionsAndInputArriveIntact() throws Exception {
    shell.environment.put("LC_ALL", "C.UTF-8");
    shell.write("input", "filed");
    List<String> arguments =
        List.of("", "a  b", "it's \"$HOME\" `x` \\ * ; ! #", "two\nlines", "-n");
    // The shell makes the last argument, since this JVM's locale may lack its characters.
    String andOneMore = "exec \"$@\" $'\\xc3\\xa9\\xe6\\xbc\\xa2'";
    var result =
        shell.runOnTwoHosts(
            Shell.concat(
                List.of(
                    "bash",
                    "-c",
                    andOneMore,
                    "-",
                    FABRIC,
                    "run",
                    "-n",
                    "1",
                    "--hosts",
                    "west",
                    "--stdin",
                    "input",
                    "-J-Dcolour=dark 'red'",
                    RANKS,
                    "describe"),
                arguments.toArray(String[]::new)));
    assertThat(result.succeeded().out())
        .isEqualTo("0 read filed with [" + String.join(", ", arguments) + ", é漢] and dark 'red'\n");
  }

  @Test
  void longInputAndOutputPassWholeThroughASlowReader() throws Exception {
    String pipeline =
        "seq 900000 > numbers; \"$@\" < numbers | (sleep 10; cmp - numbers) && echo same";
    shell.environment.put("FABRIC_TCP_HOST_TIMEOUT", "5s");
    var result =
        shell.runOnTwoHosts(
            "bash",
            "-o",
            "pipefail",
            "-c",
            pipeline,
            "-",
            FABRIC,
            "run",
            "-n",
            "1",
            "--hosts",
            "west",
            RANKS,
            "echo");
    assertThat(result.succeeded().lines()).containsExactly("same");
  }

  @Test
  void anotherShellCarriesVariablesAndItsGreetingIsNoOutput() throws Exception {
    Files.setPosixFilePermissions(
        shell.write("my shell", "#!/bin/sh\nprintf welcome\nshift\nexec env -i \"$@\"\n"),
        PosixFilePermissions.fromString("rwx------"));
    shell.environment.put("COLOUR", "a = 'b'");
    var result =
        shell.fabric(
            "run",
            "-n",
            "1",
            "--hosts",
            "far",
            "--remote-shell",
            "./my shell",
            "--env",
            "COLOUR",
            RANKS,
            "getenv",
            "COLOUR");
    assertThat(result.succeeded().lines()).singleElement().asString().endsWith(" has a = 'b'");
    assertThat(result.err()).contains("welcome");
    assertThat(shell.fabric("run", "-n", "1", "--env", "UNSET", RANKS).exitCode()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"throw, rank 1 aborted with code 1", "kill, rank 1 exited with code 137"})
  void aFailureOnAnotherHostEndsTheJob(String ending, String cause) throws Exception {
    var result =
        shell.runOnTwoHosts(FABRIC, "run", "-n", "2", "--hosts", "east,west", MPI_RANKS, ending);
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err().lines().toList().getLast())
        .startsWith("fabric: the job failed: " + cause);
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void theErrorSaysWhatIsMissingWhere() throws Exception {
    shell.write("app/readme", "");
    shell.environment.put("HIDDEN_ON_WEST", folder.resolve("app").toString());
    String classes = Files.createDirectory(folder.resolve("app/classes")).toString();
    var result =
        shell.runOnTwoHosts(
            FABRIC, "run", "-n", "2", "--hosts", "east,west", "-cp", classes, RANKS, "wait");
    assertThat(result.failed().err())
        .contains("the program's " + classes + " is missing on the host west");
  }

  @Test
  void aHostThatCannotBeReachedIsNamed() throws Exception {
    var result =
        shell.runOnTwoHosts(FABRIC, "run", "-n", "2", "--hosts", "east,10.213.0.9", RANKS, "wait");
    assertThat(result.failed().err())
        .contains("cannot start ranks on the host 10.213.0.9: ssh exited with code 255");
  }

  @ParameterizedTest
  @CsvSource({
    "kill -INT -- -$job, 'exit 130, and 0 ranks left', the launcher was interrupted",
    "kill -KILL $job, exit 137, ''",
    "ip link set veth-east down, exit 1, lost the host west: the host has not answered for 5 s"
  })
  void noRankOutlivesTheLauncherOrTheNetwork(String event, String end, String message)
      throws Exception {
    shell.environment.put("FABRIC_TCP_HOST_TIMEOUT", "5s");
    var result =
        shell.runOnTwoHosts(
            "env",
            "--default-signal=INT",
            "bash",
            "-c",
            DISTURB,
            event,
            FABRIC,
            "run",
            "-n",
            "2",
            "--hosts",
            "west,east",
            RANKS,
            "wait");
    assertThat(result.succeeded().out()).startsWith(end);
    assertThat(result.err()).contains(message);
    assertThat(shell.leftovers()).isEmpty();
  }
}
