package io.jfabric.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileNotFoundException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class MainTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "frobnicate | there is no command \"frobnicate\"",
        "run App.java | --ranks",
        "run -n many App.java | many",
        "run -n 0 io.jfabric.cli.Main | cannot run 0 ranks",
        "run -n 2 Absent.java | there is no file",
        "run -n 2 no.such.Main | there is no class no.such.Main",
        "run -n 2 --provider pigeon App.java | there is no provider \"pigeon\"",
        "run -n 2 --provider GNI-SIM App.java | cannot share the simulator",
        "run -n 2 --stdin absent App.java | cannot read the input file",
        "reserve --card 32 true | there is no card 32",
        "reserve --card 1 --card 1:2 true | card 1 is named twice",
        "reserve true | --cores or --card"
      })
  void badUsageGetsOneLineAndExitCodeTwo(String arguments, String message) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        FabricCommand.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments.split(" "));
    assertThat(exitCode).isEqualTo(2);
    assertThat(out.toString()).isEmpty();
    assertThat(err.toString()).startsWith("fabric").contains(message).hasLineCount(1);
  }

  @Test
  void aLackOfDescriptorsIsNoInternalError() {
    Runnable starved =
        () -> {
          throw new RuntimeException(new FileNotFoundException("a.jar (Too many open files)"));
        };
    CommandLine fabric = FabricCommand.commandLine();
    fabric.addSubcommand("starve", CommandSpec.wrapWithoutInspection(starved));
    StringWriter err = new StringWriter();

    assertThat(fabric.setErr(new PrintWriter(err)).execute("starve")).isOne();
    assertThat(err.toString()).contains("raise `ulimit -n`").hasLineCount(1);
  }
}
