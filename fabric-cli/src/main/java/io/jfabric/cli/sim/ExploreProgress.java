package io.jfabric.cli.sim;

import io.jfabric.testkit.explore.Exploration;
import java.io.PrintWriter;
import java.util.function.Consumer;

/** Says how far an exploration has come: in one line on a terminal, and else now and then. */
final class ExploreProgress implements Consumer<Exploration>, AutoCloseable {
  private static final long QUIET_START_NANOS = 2_000_000_000L;
  private static final long TERMINAL_INTERVAL_NANOS = 500_000_000;
  private static final long LOG_INTERVAL_NANOS = 10_000_000_000L;

  private final PrintWriter err;
  private final boolean onTerminal;
  private long dueNanos = System.nanoTime() + QUIET_START_NANOS;

  ExploreProgress(PrintWriter err, boolean onTerminal) {
    this.err = err;
    this.onTerminal = onTerminal;
  }

  @Override
  public void accept(Exploration soFar) {
    long nowNanos = System.nanoTime();
    if (nowNanos - dueNanos >= 0) {
      dueNanos = nowNanos + (onTerminal ? TERMINAL_INTERVAL_NANOS : LOG_INTERVAL_NANOS);
      err.print(
          "exploring: "
              + soFar.progress()
              + (onTerminal ? Progress.ERASE + "\r" : System.lineSeparator()));
      err.flush();
    }
  }

  @Override
  public void close() {
    if (onTerminal) {
      err.print(Progress.ERASE);
    }
  }
}
