package io.jfabric.launch;

import io.jfabric.launch.load.ProgramClasses;
import io.jfabric.launch.pmi.Failure;
import io.jfabric.launch.threads.ThreadJob;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a program as a job of threads in this JVM. Not thread-safe. */
public final class ThreadLauncher {
  private final ClassLoader source;
  private final String mainClass;
  private final int ranks;
  private String homeClass;
  private Predicate<String> ownInJars = _ -> true;
  private List<String> arguments = List.of();
  private @Nullable String provider;
  private boolean prefixed;
  private @Nullable InputStream input;
  private @Nullable Consumer<String> outLine;
  private @Nullable Consumer<String> errLine;

  /** Each rank loads the program's classes afresh from the source, but shares this library's. */
  public ThreadLauncher(ClassLoader source, String mainClass, int ranks) {
    this.source = source;
    this.mainClass = mainClass;
    homeClass = mainClass;
    this.ranks = LocalLauncher.checkedSize(ranks);
    var _ = MainMethod.load(mainClass, source);
  }

  /** Says where the program's own classes lie, if the main class is this library's. */
  public ThreadLauncher besideClass(String name) {
    homeClass = name;
    return this;
  }

  /** Which classes of other jars than the program's each rank loads afresh; by default, all. */
  public ThreadLauncher ownInJars(Predicate<String> classNames) {
    ownInJars = classNames;
    return this;
  }

  /** The arguments of every rank's main method. */
  public ThreadLauncher arguments(List<String> values) {
    arguments = List.copyOf(values);
    return this;
  }

  /** The provider that the ranks get when their hints name none; null for the default. */
  public ThreadLauncher provider(@Nullable String name) {
    provider = name;
    return this;
  }

  /** Whether each line of output starts with its rank. */
  public ThreadLauncher prefixed(boolean value) {
    prefixed = value;
    return this;
  }

  /** Rank 0's standard input; null for this JVM's. */
  public ThreadLauncher input(@Nullable InputStream stream) {
    input = stream;
    return this;
  }

  /**
   * Hands the lines of output over, one at a time, instead of writing them to this JVM's streams.
   */
  public ThreadLauncher output(Consumer<String> out, Consumer<String> err) {
    outLine = out;
    errLine = err;
    return this;
  }

  /** Returns 0, or 1 once the first cause of failure has been written to the error output. */
  public int run() throws InterruptedException {
    return launch().isEmpty() ? 0 : 1;
  }

  /** As {@link #run}, but returns the cause of a failure. */
  public Optional<Failure> launch() throws InterruptedException {
    try (ThreadJob job = new ThreadJob("the job", ranks, outLine, errLine)) {
      boolean ownsLogging = source instanceof ProgramLoader program && program.configuresLogging();
      ProgramClasses classes =
          ProgramClasses.ofRealRanks(source, homeClass, ownInJars, ownsLogging);
      return job.run(
          _ -> classes,
          loader -> MainMethod.load(mainClass, loader).run(arguments),
          provider,
          input == null ? job.systemInput() : input,
          prefixed);
    }
  }
}
