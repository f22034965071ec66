package io.jfabric.cli.launch;

import static java.util.Objects.requireNonNull;

import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import io.jfabric.launch.ThreadLauncher;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fabric run}. */
@Command(name = "run", description = "Runs a program's ranks on this host, or on a list of hosts.")
public final class RunCommand implements Callable<Integer> {
  @Option(
      names = {"-n", "-np", "--ranks"},
      required = true,
      paramLabel = "RANKS",
      description = "How many ranks to start.")
  private int ranks;

  @Option(
      names = "--provider",
      paramLabel = "P",
      description = "auto (the default), shm or tcp; with --threads also local (the default).")
  private @Nullable String provider;

  @Option(
      names = "--threads",
      description = "Runs the ranks as threads of one JVM, each with its own static fields.")
  private boolean threads;

  @Option(names = "--prefix", description = "Starts each line of output with its rank.")
  private boolean prefixed;

  @Option(
      names = "--cores-per-rank",
      paramLabel = "K",
      description =
          "How many cores to reserve for each rank and pin it to (default: 1). 0 runs unpinned.")
  private @Nullable Integer coresPerRank;

  @Option(
      names = "--stdin",
      paramLabel = "FILE",
      description = "Rank 0's standard input, instead of this command's.")
  private @Nullable File input;

  @Mixin private HostOptions hosts = new HostOptions();

  @Mixin private ToolOptions tools = new ToolOptions();
  @Mixin private ProgramOptions options = new ProgramOptions();

  @Spec private @Nullable CommandSpec spec;

  public RunCommand() {}

  /** The command for the words after {@code run}, or null if picocli must read them. */
  public static @Nullable RunCommand ofPlainLine(List<String> words) {
    PlainLine line =
        PlainLine.read(
            words,
            Set.of("--threads", "--prefix", "--checks"),
            Set.of("-n", "-cp", "--api", "--provider", "--report", "--trace", "--figures"));
    if (line == null || !line.options().getOrDefault("-n", "").matches("[1-9][0-9]{0,8}")) {
      return null;
    }
    RunCommand run = new RunCommand();
    run.ranks = Integer.parseInt(line.options().getOrDefault("-n", ""));
    run.provider = line.options().get("--provider");
    run.threads = line.options().containsKey("--threads");
    run.prefixed = line.options().containsKey("--prefix");
    run.tools.take(line);
    run.options.take(line);
    // Starting the JVM again takes picocli's record of the line.
    return run.threads && (!line.jvmOptions().isEmpty() || line.options().containsKey("--api"))
        ? null
        : run;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (input != null && (!input.canRead() || input.isDirectory())) {
      throw new IllegalArgumentException("cannot read the input file " + input.getAbsolutePath());
    }
    return threads ? runThreads() : runProcesses();
  }

  private int runThreads() throws IOException, InterruptedException {
    if (hosts.namesHosts() || (coresPerRank != null && coresPerRank != 0)) {
      throw new IllegalArgumentException(
          "--threads runs one unpinned JVM, so it cannot go with --hosts, --hostfile or --cores-per-rank: drop one");
    }
    List<String> jvmOptions = options.jvmOptions(null);
    AotBuild.runIfStaleForThreads();
    if (!Relaunch.hasHappened() && !(jvmOptions.isEmpty() && hosts.environment().isEmpty())) {
      return Relaunch.with(requireNonNull(spec), jvmOptions, hosts.environment());
    }
    try (Program program = options.resolve();
        URLClassLoader source = program.newLoader();
        ExitWatch _ = ranks > 1 ? new ExitWatch("run", program) : null;
        InputStream in =
            input == null ? null : new BufferedInputStream(new FileInputStream(input))) {
      System.getProperties().putAll(tools.properties(true));
      System.setProperty("fabric.program", program.mainClass());
      return new ThreadLauncher(source, program.mainClass(), ranks)
          .arguments(options.arguments())
          .provider(provider == null ? null : options.checked(provider))
          .prefixed(prefixed)
          .input(in)
          .run();
    }
  }

  private int runProcesses() throws IOException, InterruptedException {
    List<String> jvmOptions = tools.addedTo(options.jvmOptions(provider), !hosts.namesHosts());
    AotBuild.runIfStale(options.api());
    try (Program program = options.resolve()) {
      LocalLauncher launcher = LocalLauncher.of(program, ranks);
      hosts.applyTo(launcher);
      return launcher
          .arguments(options.arguments())
          .jvmOptions(jvmOptions)
          .coresPerRank(coresPerRank == null ? 1 : coresPerRank)
          .prefixed(prefixed)
          .input(input == null ? Redirect.INHERIT : Redirect.from(input))
          .run();
    }
  }
}
