package io.jfabric.cli.launch;

import io.jfabric.launch.ExecPlan;
import io.jfabric.launch.Program;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code fabric exec}. This JVM only prepares the rank's command, and prints it for the script to
 * run, so that a rank costs one JVM and not two. Each word follows a NUL byte.
 */
@Command(name = "exec", description = "Runs one rank, under srun, mpirun or mpiexec.hydra.")
public final class ExecCommand implements Callable<Integer> {
  @Option(names = "--provider", paramLabel = "P", description = "auto (the default), shm or tcp.")
  private @Nullable String provider;

  @Option(names = "--stdin", paramLabel = "FILE", description = "Rank 0's standard input.")
  private @Nullable Path input;

  @Mixin private ProgramOptions options = new ProgramOptions();

  public ExecCommand() {}

  @Override
  public Integer call() throws IOException {
    if (!Boolean.getBoolean("fabric.script")) {
      throw new IllegalArgumentException(
          "exec works only through the fabric script, which hands the launcher's socket to Java");
    }
    ExecPlan rank = new ExecPlan(options.asTyped());
    List<String> jvmOptions = options.jvmOptions(provider);
    Program program = options.resolve();
    try {
      List<String> words = new ArrayList<>();
      rank.environment().forEach((name, value) -> words.add(name + "=" + value));
      words.addAll(rank.words(program, jvmOptions, input));
      // The script adds the arguments itself, so it needs only their number.
      String plan = "\0" + options.arguments().size() + "\0" + String.join("\0", words);
      System.out.write(plan.getBytes(Charset.forName(System.getProperty("native.encoding"))));
      System.out.flush();
      return 0;
    } catch (IOException | RuntimeException e) {
      program.close();
      throw e;
    }
  }
}
