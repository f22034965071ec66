package io.jfabric.launch;

import io.jfabric.Setting;
import io.jfabric.launch.host.HostPlan;
import io.jfabric.launch.host.LocalHost;
import io.jfabric.launch.host.OutputSink;
import io.jfabric.launch.host.RankCommand;
import io.jfabric.launch.host.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs a program as a job of processes on this host. Not thread-safe. */
public final class LocalLauncher {
  /** Each rank is a JVM, so more than this is a slip of the finger. */
  public static final int MAX_RANKS = 4096;

  private final Program program;
  private final int ranks;
  private final List<String> jvmOptions = new ArrayList<>();
  private List<String> arguments = List.of();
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
    if (ranks < 1 || ranks > MAX_RANKS) {
      throw new IllegalArgumentException(
          "cannot run " + ranks + " ranks: give a number from 1 to " + MAX_RANKS);
    }
    return new LocalLauncher(program, ranks);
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
    List<Integer> all = IntStream.range(0, ranks).boxed().toList();
    RankCommand command = RankMain.command(program, jvmOptions, arguments);
    HostPlan plan = new HostPlan(command, all, ranks, coresPerRank, prefixed, Map.of());
    try (ProcessJob job = new ProcessJob(ranks, err)) {
      List<Path> temporary = program.compiledJar().stream().toList();
      job.add(new LocalHost(plan, temporary, new Streams(input, out, err), job.events()), all);
      return job.run().isEmpty() ? 0 : 1;
    }
  }
}
