package io.jfabric.run;

import static java.util.Objects.requireNonNull;

import io.jfabric.launch.HostList;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.MainMethod;
import io.jfabric.launch.Program;
import io.jfabric.launch.SelfLaunch;
import io.jfabric.launch.ThreadLauncher;
import io.jfabric.launch.threads.ThreadRank;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Starts the ranks of a main class with the caller's class path, as processes or as threads, and
 * waits for them. A launcher may be run again. Not thread-safe.
 */
public final class Launcher {
  /** Tells a process which class and arguments it is a rank of. */
  private static final String LAUNCH_PROPERTY = "fabric.rank.launch";

  private static final Collection<String> THREAD_LAUNCHES = new ConcurrentLinkedQueue<>();

  private final Class<?> mainClass;
  private final int ranks;
  private final List<String> jvmOptions = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private List<String> arguments = List.of();
  private boolean threads;
  private boolean prefixed;
  private int coresPerRank;
  private @Nullable String provider;
  private @Nullable HostList hosts;
  private @Nullable Path input;
  private @Nullable Consumer<String> outLine;
  private @Nullable Consumer<String> errLine;

  private Launcher(Class<?> mainClass, int ranks) {
    this.mainClass = mainClass;
    this.ranks = ranks;
  }

  /**
   * A launcher of unpinned processes on this host, which print to this JVM's streams.
   *
   * @throws IllegalArgumentException if the class has no main method, or the number of ranks is not
   *     from 1 to 4,096
   */
  public static Launcher of(Class<?> mainClass, int ranks) {
    var _ = MainMethod.of(mainClass);
    return new Launcher(mainClass, LocalLauncher.checkedSize(ranks));
  }

  /**
   * The first line of a main method that is to work from an IDE. In a plain JVM it runs that method
   * as ranks that are threads, where breakpoints work, and then exits with 0 or 1. In a rank, under
   * any launcher or in a simulation, it returns at once.
   *
   * @param ranks how many, unless the system property {@code fabric.ranks} says
   * @param arguments those of the main method
   * @throws IllegalStateException if the calling thread runs no main method
   */
  public static void asRanks(int ranks, String... arguments) {
    SelfLaunch.unlessLaunched(ranks, List.of(arguments));
  }

  /** The arguments of every rank's main method. */
  public Launcher arguments(String... values) {
    arguments = List.of(values);
    return this;
  }

  /**
   * Runs the ranks as threads of this JVM. Each has its own static fields, output, shutdown hooks
   * and {@link System#exit}. When the job fails the ranks are interrupted, since Java cannot kill a
   * thread.
   */
  public Launcher threads() {
    threads = true;
    return this;
  }

  /**
   * The provider for ranks whose hints name none. The default is {@code auto}, or {@code local} for
   * threads.
   */
  public Launcher provider(String name) {
    provider = requireNonNull(name, "name");
    return this;
  }

  /** Starts each line of output with its rank. */
  public Launcher prefixed() {
    prefixed = true;
    return this;
  }

  /** Rank 0's standard input, which is empty otherwise. */
  public Launcher input(Path file) {
    input = requireNonNull(file, "file");
    return this;
  }

  /**
   * Hands the lines of output over, one at a time, instead of writing them to this JVM's streams. A
   * consumer that throws fails the job.
   */
  public Launcher output(Consumer<String> standardOutput, Consumer<String> standardError) {
    outLine = requireNonNull(standardOutput, "standardOutput");
    errLine = requireNonNull(standardError, "standardError");
    return this;
  }

  /** Adds options for every rank's JVM, which inherits none from this one. For processes only. */
  public Launcher jvmOptions(String... options) {
    jvmOptions.addAll(List.of(options));
    return this;
  }

  /** Adds a variable to every rank's environment. For processes only. */
  public Launcher environment(String name, String value) {
    environment.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
    return this;
  }

  /** Reserves this many cores for each rank and pins it to them. For processes only. */
  public Launcher coresPerRank(int cores) {
    coresPerRank = cores;
    return this;
  }

  /**
   * Spreads the ranks over hosts that {@code ssh} reaches. For processes only.
   *
   * @param list as for {@code fabric run --hosts}, such as {@code a:4,b:4}
   * @throws IllegalArgumentException if it is no such list
   */
  public Launcher hosts(String list) {
    hosts = HostList.parse(list);
    return this;
  }

  /**
   * Runs the job to its end. The first rank that fails ends it, and the cause is also written to
   * the error output. No process outlives the call, or this JVM.
   *
   * @throws IllegalArgumentException if the ranks do not fit the hosts, or a process could not load
   *     the class
   * @throws IllegalStateException if threads were given an option that is for processes only, or
   *     the caller is a rank of this very job
   * @throws IOException if the ranks cannot be started
   * @throws InterruptedException once the job has been ended
   */
  public JobResult run() throws IOException, InterruptedException {
    String launch = mainClass.getName() + "#" + arguments.hashCode();
    if (launch.equals(System.getProperty(LAUNCH_PROPERTY))
        || (ThreadRank.currentJob() != null && THREAD_LAUNCHES.contains(launch))) {
      throw new IllegalStateException(
          "a rank of "
              + mainClass.getName()
              + " launches its own job again, which would never end: use Launcher.asRanks in main, or launch from another class");
    } else if (input != null && (!Files.isReadable(input) || Files.isDirectory(input))) {
      throw new IOException("cannot read the input file " + input.toAbsolutePath());
    } else if (!threads) {
      return runProcesses(launch);
    }
    THREAD_LAUNCHES.add(launch);
    try {
      return runThreads();
    } finally {
      THREAD_LAUNCHES.remove(launch);
    }
  }

  private JobResult runProcesses(String launch) throws IOException, InterruptedException {
    LocalLauncher launcher =
        LocalLauncher.of(Program.ofLoadedClass(mainClass), ranks)
            .arguments(arguments)
            .jvmOptions(List.of("-D" + LAUNCH_PROPERTY + "=" + launch))
            .jvmOptions(jvmOptions)
            .environment(environment)
            .coresPerRank(coresPerRank)
            .prefixed(prefixed);
    if (provider != null) {
      launcher.provider(provider);
    }
    if (hosts != null) {
      launcher.hosts(hosts);
    }
    if (input != null) {
      launcher.input(Redirect.from(input.toFile()));
    }
    if (outLine != null && errLine != null) {
      launcher.output(outLine, errLine);
    }
    return new JobResult(launcher.launch().orElse(null));
  }

  private JobResult runThreads() throws IOException, InterruptedException {
    if (!jvmOptions.isEmpty() || !environment.isEmpty() || coresPerRank != 0 || hosts != null) {
      throw new IllegalStateException(
          "ranks that are threads share this JVM, so jvmOptions, environment, coresPerRank and hosts cannot apply: drop them, or drop threads()");
    }
    ThreadLauncher launcher =
        new ThreadLauncher(mainClass.getClassLoader(), mainClass.getName(), ranks)
            .arguments(arguments)
            .provider(provider)
            .prefixed(prefixed);
    if (outLine != null && errLine != null) {
      launcher.output(outLine, errLine);
    }
    try (InputStream in =
        input == null ? InputStream.nullInputStream() : Files.newInputStream(input)) {
      return new JobResult(launcher.input(in).launch().orElse(null));
    }
  }
}
