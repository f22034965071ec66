package io.jfabric.cli;

import io.jfabric.FabricException;
import io.jfabric.internal.os.FileDescriptors;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.ExecutionException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.ExitCode;

/** Tells the user why a subcommand has failed. */
final class Failures {
  private Failures() {}

  /** Returns the exit code. */
  static int report(Throwable thrown, String command, PrintWriter err) {
    Throwable e = thrown;
    while ((e instanceof UncheckedIOException || e instanceof ExecutionException)
        && e.getCause() != null
        && e.getCause().toString().equals(e.getMessage())) {
      e = e.getCause();
    }
    err.println(command + ": " + sentence(e));
    if (!FileDescriptors.areExhausted(e)
        && (!isExpected(e) || LoggerFactory.getLogger(Failures.class).isDebugEnabled())) {
      e.printStackTrace(err);
    }
    return e instanceof IllegalArgumentException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  private static String sentence(Throwable e) {
    if (FileDescriptors.areExhausted(e) && !(e instanceof FabricException)) {
      return FileDescriptors.describe(e);
    }
    return switch (e) {
      case NoSuchFileException missing -> "there is no file " + missing.getFile();
      case AccessDeniedException denied -> "no permission to use " + denied.getFile();
      case InterruptedException _ -> "interrupted";
      default -> isExpected(e) && e.getMessage() != null ? e.getMessage() : "internal error: " + e;
    };
  }

  /** Anything else is a bug, and its stack trace is what a report of it needs. */
  private static boolean isExpected(Throwable e) {
    return !(e instanceof RuntimeException)
        || e instanceof IllegalArgumentException
        || e instanceof IllegalStateException
        || e instanceof UnsupportedOperationException
        || e instanceof UncheckedIOException
        || !e.getClass().getName().startsWith("java.");
  }
}
