package io.jfabric.cli.launch;

import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fabric run}. */
@Command(name = "run", description = "Runs a program's ranks on this host, or on a list of hosts.")
public final class RunCommand implements Callable<Integer> {
  @Option(
      names = {"-n", "-np", "--ranks"},
      required = true,
      paramLabel = "RANKS",
      description = "How many ranks to start.")
  private int ranks;

  @Option(names = "--provider", paramLabel = "P", description = "auto (the default), shm or tcp.")
  private @Nullable String provider;

  @Option(names = "--prefix", description = "Starts each line of output with its rank.")
  private boolean prefixed;

  @Option(
      names = "--cores-per-rank",
      paramLabel = "K",
      description =
          "How many cores to reserve for each rank and pin it to (default: 1). 0 runs unpinned.")
  private int coresPerRank = 1;

  @Option(
      names = "--stdin",
      paramLabel = "FILE",
      description = "Rank 0's standard input, instead of this command's.")
  private @Nullable File input;

  @Mixin private HostOptions hosts = new HostOptions();

  @Mixin private ProgramOptions options = new ProgramOptions();

  public RunCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (input != null && (!input.canRead() || input.isDirectory())) {
      throw new IllegalArgumentException("cannot read the input file " + input.getAbsolutePath());
    }
    List<String> jvmOptions = options.jvmOptions(provider);
    try (Program program = options.resolve()) {
      LocalLauncher launcher = LocalLauncher.of(program, ranks);
      hosts.applyTo(launcher);
      return launcher
          .arguments(options.arguments())
          .jvmOptions(jvmOptions)
          .coresPerRank(coresPerRank)
          .prefixed(prefixed)
          .input(input == null ? Redirect.INHERIT : Redirect.from(input))
          .run();
    }
  }
}
