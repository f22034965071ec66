package io.jfabric.launch.threads;

import io.jfabric.launch.host.OutputSink;
import io.jfabric.launch.pmi.Failure;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Calls the consumers of a job's output on a thread that is no rank's, so that they may print. */
final class OutputThread implements AutoCloseable {
  private final Consumer<Failure> onFailure;
  private final ExecutorService executor =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform()
              .group(Thread.currentThread().getThreadGroup())
              .daemon()
              .name("fabric-output")
              .inheritInheritableThreadLocals(false)
              .factory());

  OutputThread(Consumer<Failure> onFailure) {
    this.onFailure = onFailure;
  }

  OutputSink sinkInto(Consumer<String> lines) {
    return (rank, bytes) ->
        OutputSink.into(line -> executor.execute(() -> hand(rank, line, lines))).write(rank, bytes);
  }

  /** Waits until the consumers have had every line so far. */
  void flush() throws InterruptedException {
    CountDownLatch reached = new CountDownLatch(1);
    executor.execute(reached::countDown);
    reached.await();
  }

  @Override
  public void close() {
    executor.close();
  }

  private void hand(int rank, String line, Consumer<String> lines) {
    try {
      lines.accept(line);
    } catch (RuntimeException | AssertionError e) {
      onFailure.accept(
          Failure.of(rank, "wrote output that could not be passed on: " + e.getMessage()));
    }
  }
}
