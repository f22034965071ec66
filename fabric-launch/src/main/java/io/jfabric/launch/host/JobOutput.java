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
  private final Map<Thread, LinePump> pumps = new LinkedHashMap<>();
  private final AtomicInteger writesUnderWay = new AtomicInteger();
  private final AtomicLong writesDone = new AtomicLong();

  JobOutput(RankEvents events, boolean prefixed) {
    this.events = events;
    this.prefixed = prefixed;
  }

  void pump(int rank, InputStream from, OutputSink to) {
    OutputSink counted = (writer, bytes) -> count(to, writer, bytes);
    LinePump pump = new LinePump(from, counted, rank, prefixed ? "[" + rank + "] " : "");
    Thread thread =
        Thread.ofPlatform()
            .daemon()
            .name("fabric-output-" + rank)
            .uncaughtExceptionHandler(
                (_, e) ->
                    events.failed(
                        rank, "wrote output that could not be passed on: " + e.getMessage()))
            .start(pump);
    pumps.put(thread, pump);
  }

  /** Waits for as long as output moves, or a slow reader holds it up. */
  void await() throws InterruptedException {
    for (Thread pump : pumps.keySet()) {
      for (long seen = writesDone.get(); !pump.join(OUTPUT_GRACE); seen = writesDone.get()) {
        if (writesUnderWay.get() == 0 && writesDone.get() == seen) {
          pumps.values().forEach(LinePump::flush);
          return;
        }
      }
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
