package io.jfabric.launch.host;

import io.jfabric.launch.pmi.RankEvents;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The threads that pass on the output of one host's ranks. */
final class JobOutput {
  /** A rank's own child may keep its pipe open for good. */
  private static final Duration OUTPUT_GRACE = Duration.ofSeconds(1);

  private final RankEvents events;
  private final boolean prefixed;
  private final Map<Thread, Runnable> lastBytesByPump = new LinkedHashMap<>();
  private final AtomicInteger writesUnderWay = new AtomicInteger();
  private final AtomicLong writesDone = new AtomicLong();

  JobOutput(RankEvents events, boolean prefixed) {
    this.events = events;
    this.prefixed = prefixed;
  }

  void pump(int rank, InputStream from, OutputSink to) {
    OutputSink counted = (writer, bytes) -> count(to, writer, bytes);
    LineBuffer lines = new LineBuffer(counted, rank, prefixed);
    Thread pump =
        Thread.ofPlatform()
            .daemon()
            .name("fabric-output-" + rank)
            .start(() -> copy(rank, from, lines));
    lastBytesByPump.put(pump, () -> copy(rank, InputStream.nullInputStream(), lines));
  }

  /** Waits for as long as output moves, or a slow reader holds it up. */
  void await() throws InterruptedException {
    for (Thread pump : lastBytesByPump.keySet()) {
      for (long seen = writesDone.get(); !pump.join(OUTPUT_GRACE); seen = writesDone.get()) {
        if (writesUnderWay.get() == 0 && writesDone.get() == seen) {
          lastBytesByPump.values().forEach(Runnable::run);
          return;
        }
      }
    }
  }

  private void copy(int rank, InputStream from, LineBuffer lines) {
    byte[] chunk = new byte[1 << 16];
    try {
      for (int length = read(from, chunk); length >= 0; length = read(from, chunk)) {
        lines.write(chunk, 0, length);
      }
      lines.passOn();
    } catch (IOException | RuntimeException | AssertionError e) {
      events.failed(rank, "wrote output that could not be passed on: " + e.getMessage());
    }
  }

  private static int read(InputStream from, byte[] chunk) {
    try {
      return from.read(chunk);
    } catch (IOException _) {
      return -1; // The rank was killed, and its pipe closed under us.
    }
  }

  private void count(OutputSink to, int rank, byte[] bytes) throws IOException {
    writesUnderWay.incrementAndGet();
    try {
      to.write(rank, bytes);
    } finally {
      writesDone.incrementAndGet();
      writesUnderWay.decrementAndGet();
    }
  }
}
