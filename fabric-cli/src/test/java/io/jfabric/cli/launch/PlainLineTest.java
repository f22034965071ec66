package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.FabricCommand;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainLineTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "run -n 2 App.java",
        "run --prefix -cp a:b -J-Xmx1g -J-Da=b=c --provider TCP -n 12 App -n 3 -- --help @x",
        "run --threads -n 64 app.jar --threads",
        "exec -cp a -J-ea --provider shm App -J-x"
      })
  void aPlainLineMeansWhatItDoesToPicocli(String line) {
    Object parsed =
        FabricCommand.commandLine()
            .parseArgs(line.split(" "))
            .subcommand()
            .commandSpec()
            .userObject();
    assertThat(plainly(line)).usingRecursiveComparison().ignoringFields("spec").isEqualTo(parsed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run App",
        "run -n",
        "run -n 2",
        "run -n 010 App",
        "run -n 2 -n 3 App",
        "run -n 2 -cp --prefix App",
        "run -n 2 --hosts a App",
        "exec --help"
      })
  void anyOtherIsLeftToPicocli(String line) {
    assertThat(plainly(line)).isNull();
  }

  private static Object plainly(String line) {
    List<String> words = List.of(line.split(" "));
    List<String> rest = words.subList(1, words.size());
    return words.getFirst().equals("run")
        ? RunCommand.ofPlainLine(rest)
        : ExecCommand.ofPlainLine(rest);
  }
}
