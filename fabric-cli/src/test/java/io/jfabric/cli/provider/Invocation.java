package io.jfabric.cli.provider;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.cli.FabricCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** One run of the command in this JVM. */
public record Invocation(int exitCode, List<String> out, String err) {
  public static Invocation of(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        FabricCommand.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments);
    return new Invocation(exitCode, out.toString().lines().toList(), err.toString());
  }

  /** The output of a command line that must succeed. */
  public static List<String> output(String line) {
    Invocation run = of(line.split(" ", -1));
    assertThat(run.exitCode).as("%s", run).isZero();
    return run.out;
  }
}
