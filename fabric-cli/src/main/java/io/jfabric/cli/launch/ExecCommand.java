package io.jfabric.cli.launch;

import io.jfabric.launch.ExecPlan;
import io.jfabric.launch.Program;
import io.jfabric.launch.SourceCache;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code fabric exec}. For the script, this JVM only prepares the rank's command and prints it, so
 * that a running rank costs one JVM and not two. Without the script it stays as the rank's parent.
 */
@Command(name = "exec", description = "Runs one rank, under srun, mpirun or mpiexec.hydra.")
public final class ExecCommand implements Callable<Integer> {
  @Option(names = "--provider", paramLabel = "P", description = "auto (the default), shm or tcp.")
  private @Nullable String provider;

  @Option(names = "--stdin", paramLabel = "FILE", description = "Rank 0's standard input.")
  private @Nullable Path input;

  @Mixin private ToolOptions tools = new ToolOptions();
  @Mixin private ProgramOptions options = new ProgramOptions();

  public ExecCommand() {}

  /** The command for the words after {@code exec}, or null if picocli must read them. */
  public static @Nullable ExecCommand ofPlainLine(List<String> words) {
    PlainLine line =
        PlainLine.read(
            words,
            Set.of("--checks"),
            Set.of("-cp", "--api", "--provider", "--report", "--trace", "--figures"));
    if (line == null) {
      return null;
    }
    ExecCommand exec = new ExecCommand();
    exec.provider = line.options().get("--provider");
    exec.tools.take(line);
    exec.options.take(line);
    return exec;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    ExecPlan rank = new ExecPlan(options.asTyped());
    List<String> jvmOptions = tools.addedTo(options.jvmOptions(provider), false);
    Program program = options.resolve(SourceCache.ofUser().readOnly());
    try {
      List<String> words = rank.words(program, jvmOptions, input);
      if (Boolean.getBoolean("fabric.script")) {
        print(rank.environment(), words);
        return 0;
      }
      ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(words));
      builder.command().addAll(options.arguments());
      builder.environment().putAll(rank.environment());
      return Relaunch.await(builder);
    } catch (IOException | RuntimeException e) {
      program.close();
      throw e;
    }
  }

  /**
   * Each word follows a NUL byte. The script adds the arguments itself, so it needs only their
   * number.
   */
  private void print(Map<String, String> environment, List<String> words) throws IOException {
    StringBuilder plan = new StringBuilder("\0").append(options.arguments().size());
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      plan.append('\0').append(variable.getKey()).append('=').append(variable.getValue());
    }
    for (String word : words) {
      plan.append('\0').append(word);
    }
    System.out.write(
        plan.toString().getBytes(Charset.forName(System.getProperty("native.encoding"))));
    System.out.flush();
  }
}
