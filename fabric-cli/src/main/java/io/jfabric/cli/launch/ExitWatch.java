package io.jfabric.cli.launch;

import io.jfabric.launch.Program;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import picocli.CommandLine.ExitCode;

/**
 * Fails the command if one of the ranks in its JVM ends that JVM, which a {@code System.exit} does
 * that their class loaders cannot see. Its code of 0 would pass for the success of them all.
 */
public final class ExitWatch implements AutoCloseable {
  /** Where the JDK handles the signals that end a JVM. */
  private static final String SIGNAL_HANDLER = "java.lang.Terminator";

  private final PrintStream err = System.err;
  private final Thread hook = new Thread(this::failUnlessSignalled, "fabric-exit-watch");
  private final String command;
  private final Program program;

  public ExitWatch(String command, Program program) {
    this.command = command;
    this.program = program;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The hook is running.
    }
  }

  private void failUnlessSignalled() {
    if (Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getClassName().startsWith(SIGNAL_HANDLER))) {
      return;
    }
    err.println(
        "fabric "
            + command
            + ": a rank has ended the JVM that all ranks share, by calling System.exit through"
            + " reflection, a script or a class loader of its own: call it directly, return from"
            + " main, or run the ranks as processes");
    try {
      program.close();
    } catch (IOException _) {
      // A temporary file stays.
    }
    Runtime.getRuntime().halt(ExitCode.SOFTWARE);
  }
}
