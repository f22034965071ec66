package io.jfabric.tools.live;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/** Prints the reports that end a job, which no logging level and no redirection should hide. */
final class Console {
  private final PrintStream err;

  /** Ranks that are threads have their launcher's streams, and a process has its own. */
  Console(boolean ofProcess) {
    err =
        ofProcess
            ? new PrintStream(new FileOutputStream(FileDescriptor.err), true, System.err.charset())
            : System.err;
  }

  void print(String text) {
    err.print(text + System.lineSeparator());
    err.flush();
  }
}
