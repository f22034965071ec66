package io.jfabric.cli.sim;

import io.jfabric.testkit.check.Run;
import io.jfabric.tools.watch.Words;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One line on a terminal that says how far a long run has come. */
final class Progress implements AutoCloseable {
  private static final Duration QUIET_START = Duration.ofSeconds(2);
  private static final Duration INTERVAL = Duration.ofMillis(500);
  static final String ERASE = "\033[K";

  private final PrintWriter terminal;
  private final Thread ticker = Thread.ofPlatform().daemon().name("progress").unstarted(this::tick);
  private volatile @Nullable Run run;

  Progress(PrintWriter terminal, boolean shown) {
    this.terminal = terminal;
    if (shown) {
      ticker.start();
    }
  }

  /** Linux can tell of the error stream alone; elsewhere the console must do. */
  @SuppressWarnings("SystemConsoleNull") // JDK 25 gives null again where there is no terminal.
  static boolean isOnTerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts/|tty).*");
    } catch (IOException | UnsupportedOperationException noProcfs) {
      Console console = System.console();
      return console != null && console.isTerminal();
    }
  }

  void follow(Run started) {
    run = started;
  }

  @Override
  public void close() {
    ticker.interrupt();
    try {
      ticker.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void tick() {
    boolean written = false;
    try {
      Thread.sleep(QUIET_START);
      for (Run now = run; ; now = run) {
        if (now != null) {
          // The cursor goes back, so that the program's next line takes this one's place.
          terminal.print(lineOf(now) + ERASE + "\r");
          terminal.flush();
          written = true;
        }
        Thread.sleep(INTERVAL);
      }
    } catch (InterruptedException over) {
      terminal.print(written ? ERASE : "");
      terminal.flush();
    }
  }

  private static String lineOf(Run run) {
    return "seed %s: %s simulated, %s"
        .formatted(
            run.simulation().seed(),
            Words.time(run.simulation().now().toNanos()),
            Words.count(run.transfers(), "transfer"));
  }
}
