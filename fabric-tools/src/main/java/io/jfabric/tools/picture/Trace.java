package io.jfabric.tools.picture;

import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Words;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Writes the Trace Event format: a process for each rank, slices for its time, and flows. */
public final class Trace {
  private final Writer out;
  private String separator = "\n";

  private Trace(Writer out) {
    this.out = out;
  }

  /** Returns a sentence about what was left out, if anything was. */
  public static Optional<String> write(Path file, String program, Recording recording)
      throws IOException {
    Optional<String> leftOut =
        Optional.of(recording.trace)
            .filter(Timeline::isFull)
            .map(
                full ->
                    "The trace is full at "
                        + Words.time(full.fullAtNanos)
                        + ", and leaves the rest out.");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(
          "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"program\":%s,\"leftOut\":%s},\"traceEvents\":["
              .formatted(Escapes.json(program), Escapes.json(leftOut.orElse("nothing"))));
      new Trace(out).writeEvents(recording);
      out.write("\n]}\n");
    }
    return leftOut;
  }

  private void writeEvents(Recording recording) throws IOException {
    // Perfetto keeps process 0 for the kernel, and wants thread ids that differ across processes.
    int ranks = recording.ranks;
    for (int rank = 0; rank < ranks; rank++) {
      List<String> threads = recording.threadNames.getOrDefault(rank, List.of());
      name("process_name", rank, rank + 1L, "rank " + rank);
      name("thread_name", rank, rank + 1L, "messages");
      for (int thread = 0; thread < threads.size(); thread++) {
        name("thread_name", rank, threadId(ranks, rank, thread), threads.get(thread));
      }
    }
    for (Timeline.Span span : recording.trace.spans) {
      String category = span.activity().name().toLowerCase(Locale.ROOT);
      event(
          "X",
          span.name(),
          span.rank(),
          threadId(ranks, span.rank(), span.thread()),
          span.start(),
          ",\"cat\":\""
              + category
              + "\",\"dur\":"
              + micros(span.end() - span.start())
              + (span.peer() == Post.ANY ? "" : ",\"args\":{\"for rank\":" + span.peer() + "}"));
    }
    long id = 0;
    for (Timeline.Message message : recording.trace.messages) {
      id++;
      writeEnd(message, message.from(), message.start(), "s", id);
      writeEnd(message, message.to(), message.end(), "f", id);
    }
    for (Recording.Mark fault : recording.faults) {
      event("i", fault.text(), 0, 1, fault.nanos(), ",\"cat\":\"fault\",\"s\":\"g\"");
    }
  }

  /** A flow needs a slice at either end to hang on. */
  private void writeEnd(Timeline.Message message, int rank, long nanos, String phase, long id)
      throws IOException {
    event(
        "X",
        message.name(),
        rank,
        rank + 1L,
        nanos,
        ",\"cat\":\"message\",\"dur\":0,\"args\":{\"from\":%s,\"to\":%s,\"bytes\":%s}"
            .formatted(message.from(), message.to(), message.bytes()));
    event(
        phase, "message", rank, rank + 1L, nanos, ",\"cat\":\"message\",\"bp\":\"e\",\"id\":" + id);
  }

  private void name(String kind, int rank, long threadId, String name) throws IOException {
    event("M", kind, rank, threadId, 0, ",\"args\":{\"name\":" + Escapes.json(name) + "}");
  }

  private void event(String phase, String name, int rank, long threadId, long nanos, String rest)
      throws IOException {
    out.write(
        separator
            + "{\"ph\":\""
            + phase
            + "\",\"name\":"
            + Escapes.json(name)
            + ",\"pid\":"
            + (rank + 1)
            + ",\"tid\":"
            + threadId
            + ",\"ts\":"
            + micros(nanos)
            + rest
            + "}");
    separator = ",\n";
  }

  private static long threadId(int ranks, int rank, int thread) {
    return (thread + 1L) * ranks + rank + 1;
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }
}
