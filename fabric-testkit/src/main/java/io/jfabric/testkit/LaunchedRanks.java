package io.jfabric.testkit;

import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import io.jfabric.launch.JdkAccess;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import io.jfabric.launch.ThreadLauncher;
import io.jfabric.tools.watch.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/**
 * Runs a test's ranks as processes, or on {@code local} as threads, and is their main class. The
 * plan and the first failure pass through a private folder.
 */
final class LaunchedRanks {
  private static final String IN_ONE_JVM = "local";
  private static final String PLAN = "plan";
  private static final String FAILURE = "failure";
  private static final String PASSED = "passed-";
  private static final Duration TIME_FOR_STACKS = Duration.ofSeconds(1);

  private LaunchedRanks() {}

  static void run(RankTest test, String provider, TestPlan plan, Class<?> type) throws Throwable {
    Path folder = Files.createTempDirectory("jfabric-test-");
    try {
      write(folder.resolve(PLAN), plan);
      List<String> errors = Collections.synchronizedList(new ArrayList<>());
      List<String> arguments = List.of(folder.toString(), Integer.toString(test.timeoutSeconds()));
      int status =
          provider.equals(IN_ONE_JVM)
              ? new ThreadLauncher(
                      requireNonNull(type.getClassLoader()),
                      LaunchedRanks.class.getName(),
                      test.ranks())
                  .arguments(arguments)
                  .provider(provider)
                  .besideClass(type.getName())
                  .ownInJars(SimulatedRanks.isolatedBy(test))
                  .input(InputStream.nullInputStream())
                  .output(System.out::println, errors::add)
                  .run()
              : LocalLauncher.of(
                      Program.resolve(LaunchedRanks.class.getName(), classPathOf(type), false),
                      test.ranks())
                  .arguments(arguments)
                  .provider(provider)
                  .jvmOptions(jvmOptionsFor(type))
                  .coresPerRank(0)
                  .output(System.out::println, errors::add)
                  .run();
      List<Integer> unfinished =
          IntStream.range(0, test.ranks())
              .filter(rank -> !Files.exists(folder.resolve(PASSED + rank)))
              .boxed()
              .toList();
      if (status == 0 && unfinished.isEmpty()) {
        errors.forEach(System.err::println);
        return;
      }
      Path thrown = folder.resolve(FAILURE);
      Throwable cause = Files.exists(thrown) ? (Throwable) read(thrown) : null;
      if (cause instanceof TestAbortedException) {
        throw cause;
      }
      String headline =
          status == 0 ? Words.ranks(unfinished) + " called System.exit(0)" : "the job failed";
      throw new AssertionError(
          headline + " on " + provider + "\n" + String.join("\n", errors), cause);
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
  }

  /** One rank. It takes the folder and the time-out in seconds. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Job job = Job.current();
    watch(job, Duration.ofSeconds(Long.parseLong(args[1])));
    try {
      ((TestPlan) read(folder.resolve(PLAN)))
          .perform(requireNonNull(Thread.currentThread().getContextClassLoader()));
    } catch (Throwable thrown) {
      try {
        Path own = folder.resolve(FAILURE + job.rank());
        write(own, thrown);
        Files.move(own, folder.resolve(FAILURE));
      } catch (IOException anotherWasFirstOrItIsNotSerializable) {
        thrown.printStackTrace(System.err);
      }
      job.abort(1, thrown.toString());
    }
    Files.createFile(folder.resolve(PASSED + job.rank()));
  }

  private static void watch(Job job, Duration timeout) {
    Thread main = Thread.currentThread();
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                Thread.sleep(timeout);
                System.err.println(
                    Stream.of(main.getStackTrace())
                        .map(frame -> "\n\tat " + frame)
                        .collect(
                            Collectors.joining(
                                "", "rank " + job.rank() + " is still running:", "")));
                Thread.sleep(TIME_FOR_STACKS);
                job.abort(
                    1,
                    "the test took more than timeoutSeconds = "
                        + timeout.toSeconds()
                        + "; on gni-sim a deadlock is explained");
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
  }

  /** What this JVM has that the test's classes may need in order to run at all. */
  private static List<String> jvmOptionsFor(Class<?> type) {
    List<String> options =
        new ArrayList<>(JdkAccess.among(ManagementFactory.getRuntimeMXBean().getInputArguments()));
    options.add("-Djava.library.path=" + System.getProperty("java.library.path", ""));
    options.add(type.desiredAssertionStatus() ? "-ea" : "-da");
    return options;
  }

  /** A launcher may load the tests from elsewhere than the JVM's class path. */
  private static List<Path> classPathOf(Class<?> type) throws URISyntaxException {
    List<Path> entries = new ArrayList<>();
    entries.add(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    if (type.getClassLoader() instanceof URLClassLoader loader) {
      for (URL url : loader.getURLs()) {
        entries.add(Path.of(url.toURI()));
      }
    }
    return entries;
  }

  private static void write(Path file, Object value) throws IOException {
    try (var out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(value);
    }
  }

  private static Object read(Path file) throws IOException, ClassNotFoundException {
    try (var in = new ObjectInputStream(Files.newInputStream(file))) {
      return in.readObject();
    }
  }
}
