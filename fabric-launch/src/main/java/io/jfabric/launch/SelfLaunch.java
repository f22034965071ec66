package io.jfabric.launch;

import io.jfabric.internal.Text;
import io.jfabric.launch.join.LaunchEnvironment;
import io.jfabric.launch.load.RankCalls;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Turns a program that was started plainly, as from an IDE, into a job of threads. */
public final class SelfLaunch {
  static final String RANKS_PROPERTY = "fabric.ranks";

  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  private SelfLaunch() {}

  /** Returns if the caller is a rank already. Otherwise it runs the job, and exits with 0 or 1. */
  @SuppressWarnings("SystemExitOutsideMain")
  public static void unlessLaunched(int ranks, List<String> arguments) {
    if (isRank() || BEGUN.getAndSet(true)) {
      return;
    }
    Class<?> main = mainClass();
    int status = 1;
    try {
      status =
          new ThreadLauncher(main.getClassLoader(), main.getName(), ranksOr(ranks))
              .arguments(arguments)
              .run();
    } catch (InterruptedException _) {
      System.err.println("fabric: the launcher was interrupted, and has ended the job");
    }
    System.exit(status);
  }

  static void fromProperty() {
    if (!BEGUN.get()) {
      unlessLaunched(1, ownArguments());
    }
  }

  private static boolean isRank() {
    return RankCalls.callersSystem().isPresent()
        || new LaunchEnvironment(System.getenv()).isLaunched();
  }

  private static int ranksOr(int otherwise) {
    String value = System.getProperty(RANKS_PROPERTY, Integer.toString(otherwise)).strip();
    if (!value.matches("-?\\d{1,9}")) {
      throw new IllegalArgumentException(
          RANKS_PROPERTY + " is \"" + Text.shown(value) + "\": give a number of ranks");
    }
    return Integer.parseInt(value);
  }

  /** The outermost main method that is not the JDK's, whose launcher of source files has one. */
  private static Class<?> mainClass() {
    Optional<Class<?>> found =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(
                frames ->
                    frames
                        .filter(frame -> frame.getMethodName().matches("main|<clinit>"))
                        .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                        .filter(
                            type ->
                                !type.getName()
                                    .matches("(jdk|sun|com\\.sun|com\\.intellij\\.rt)\\..*"))
                        .reduce((_, outer) -> outer));
    return found.orElseThrow(
        () ->
            new IllegalStateException(
                "cannot start ranks from the thread "
                    + Thread.currentThread().getName()
                    + ", which runs no main method: call Launcher.asRanks first thing in main"));
  }

  /**
   * The JVM tells them joined by spaces. Linux's command line, of which they are the end, tells
   * where they were split.
   */
  private static List<String> ownArguments() {
    String command =
        System.getProperty("sun.java.command", "").replaceFirst("^jdk\\.compiler/\\S+ ", "");
    try {
      Charset charset = Charset.forName(System.getProperty("native.encoding"));
      String line = new String(Files.readAllBytes(Path.of("/proc/self/cmdline")), charset);
      List<String> all = List.of(line.substring(0, line.length() - 1).split("\0", -1));
      for (int program = 1; program < all.size(); program++) {
        if (command.equals(String.join(" ", all.subList(program, all.size())))) {
          return all.subList(program + 1, all.size());
        }
      }
    } catch (IOException _) {
      // This is not Linux.
    }
    List<String> words = List.of(command.split(" ", -1));
    return words.subList(1, words.size());
  }
}
