package io.jfabric.launch;

import io.jfabric.Setting;
import io.jfabric.launch.host.Host;
import io.jfabric.launch.host.HostPlan;
import io.jfabric.launch.host.LocalHost;
import io.jfabric.launch.host.OutputSink;
import io.jfabric.launch.host.RankCommand;
import io.jfabric.launch.host.Streams;
import io.jfabric.launch.join.LaunchEnvironment;
import io.jfabric.launch.pmi.Failure;
import io.jfabric.launch.remote.RemoteHost;
import io.jfabric.launch.remote.RemoteShell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a program as a job of processes, on this host or on those of a list. Not thread-safe. */
public final class LocalLauncher {
  /** Each rank is a JVM, so more than this is a slip of the finger. */
  public static final int MAX_RANKS = 4096;

  private final Program program;
  private final int ranks;
  private final List<String> jvmOptions = new ArrayList<>();
  private List<String> arguments = List.of();
  private final Map<String, String> environment = new HashMap<>();
  private @Nullable HostList hosts;
  private List<String> remoteShell = RemoteShell.SSH;
  private int coresPerRank = 1;
  private boolean prefixed;
  private ProcessBuilder.Redirect input = ProcessBuilder.Redirect.DISCARD;
  private OutputSink out = OutputSink.into(System.out);
  private OutputSink err = OutputSink.into(System.err);

  private LocalLauncher(Program program, int ranks) {
    this.program = program;
    this.ranks = ranks;
  }

  /** The ranks get this JVM's class path after the program's own. Running closes the program. */
  public static LocalLauncher of(Program program, int ranks) {
    return new LocalLauncher(program, checkedSize(ranks));
  }

  /** Throws {@link IllegalArgumentException} unless a job can have this many ranks. */
  public static int checkedSize(int ranks) {
    if (ranks < 1 || ranks > MAX_RANKS) {
      throw new IllegalArgumentException(
          "cannot run " + ranks + " ranks: give a number from 1 to " + MAX_RANKS);
    }
    return ranks;
  }

  /** Spreads the ranks over these hosts. */
  public LocalLauncher hosts(HostList list) {
    hosts = list;
    return this;
  }

  /** The program that reaches other hosts in place of ssh. It is given a host and a command. */
  public LocalLauncher remoteShell(String shell) {
    remoteShell = List.of(shell);
    return this;
  }

  /** Adds variables for every rank, on any host. */
  public LocalLauncher environment(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  /** The arguments of every rank's main method. */
  public LocalLauncher arguments(List<String> values) {
    arguments = List.copyOf(values);
    return this;
  }

  /** Adds options for every rank's JVM. */
  public LocalLauncher jvmOptions(List<String> options) {
    jvmOptions.addAll(options);
    return this;
  }

  /** The provider that the ranks get when their hints name none. */
  public LocalLauncher provider(String name) {
    return jvmOptions(List.of("-D" + Setting.PROVIDER.property() + "=" + name));
  }

  /** How many cores to reserve for each rank and pin it to: 1 at first, and 0 for none. */
  public LocalLauncher coresPerRank(int cores) {
    if (cores < 0) {
      throw new IllegalArgumentException(
          "a rank cannot have " + cores + " cores: give 1 or more, or 0 to run unpinned");
    }
    coresPerRank = cores;
    return this;
  }

  /** Whether each line of output starts with its rank. */
  public LocalLauncher prefixed(boolean value) {
    prefixed = value;
    return this;
  }

  /** Rank 0's standard input, which is empty otherwise. */
  public LocalLauncher input(ProcessBuilder.Redirect source) {
    input = source;
    return this;
  }

  /**
   * Hands the lines of output over, one at a time, instead of writing them to this JVM's streams.
   */
  public LocalLauncher output(Consumer<String> outLine, Consumer<String> errLine) {
    out = OutputSink.into(outLine);
    err = OutputSink.into(errLine);
    return this;
  }

  /**
   * Runs the job to its end. No rank outlives the call, or this JVM.
   *
   * @return 0, or 1 once the first cause of failure has been written to the error output
   */
  public int run() throws IOException, InterruptedException {
    return launch().isEmpty() ? 0 : 1;
  }

  /** As {@link #run}, but returns the cause of a failure. */
  public Optional<Failure> launch() throws IOException, InterruptedException {
    Map<String, List<Integer>> placement =
        hosts == null
            ? Map.of(HostList.THIS_HOST, IntStream.range(0, ranks).boxed().toList())
            : hosts.place(ranks);

    Streams streams = new Streams(input, out, err);
    Map<String, String> variables = variables();
    RankCommand command =
        RankMain.command(
            program,
            jvmOptions,
            arguments,
            hosts == null ? AotCache.forRanks(program, jvmOptions, variables) : Optional.empty());
    try (ProcessJob job = new ProcessJob("the job", "the launcher was interrupted", ranks, err)) {
      for (var share : placement.entrySet()) {
        HostPlan plan =
            new HostPlan(command, share.getValue(), ranks, coresPerRank, prefixed, variables);
        String name = share.getKey();
        job.add(
            name.equals(HostList.THIS_HOST)
                ? local(plan, streams, job)
                : remote(name, plan, streams, job),
            plan.ranks());
      }
      return job.run();
    }
  }

  private Host local(HostPlan plan, Streams streams, ProcessJob job) throws IOException {
    Optional<Path> jar = program.compiledJar();
    HostPlan whole = jar.isPresent() ? plan.with(plan.command().ledBy(jar.get())) : plan;
    return new LocalHost(whole, jar.stream().toList(), streams, job.events());
  }

  private Host remote(String name, HostPlan plan, Streams streams, ProcessJob job)
      throws IOException {
    Optional<Path> jar = program.compiledJar();
    byte[] compiled = jar.isPresent() ? Files.readAllBytes(jar.get()) : new byte[0];
    RemoteShell shell = new RemoteShell(remoteShell, ClassPaths.library(List.of()));
    return new RemoteHost(name, shell, plan, compiled, streams, job.events(), job::fail);
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables
        .keySet()
        .removeIf(
            name -> !RankCommand.configuresRanks(name) || LaunchEnvironment.isLaunchVariable(name));
    variables.putAll(environment);
    return variables;
  }
}
