package io.jfabric.tools.live;

import io.jfabric.Job;
import io.jfabric.spawn.Origin;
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

  /** Tells a spawned job's reports from its parent's, whose output they share. */
  static String where(Job job) {
    return job.local(Origin.class, () -> Origin.NONE).equals(Origin.NONE)
        ? ""
        : " in a spawned job";
  }
}
