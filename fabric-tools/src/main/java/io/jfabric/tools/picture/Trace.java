package io.jfabric.tools.picture;

import io.jfabric.tools.profile.AlignedLog;
import io.jfabric.tools.profile.Messages.Message;
import io.jfabric.tools.profile.Profile;
import io.jfabric.tools.profile.Recording;
import io.jfabric.tools.profile.Span;
import io.jfabric.tools.watch.Words;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Writes the Trace Event format: a process for each rank, slices for its time, and flows. */
public final class Trace {
  // A rank's tracks. Slices on one must nest, so each thread has three.
  private static final int MESSAGES = 0;
  private static final int COLLECTOR = 1;
  private static final int FIRST_THREAD = 2;
  private static final List<String> THREAD_TRACKS = List.of("", ": regions", ": polling");

  /** The slice of one end of a message. */
  private static final class End {
    final int rank;
    long nanos;

    End(int rank, long nanos) {
      this.rank = rank;
      this.nanos = nanos;
    }
  }

  private final Writer out;
  private final int ranks;
  private String separator = "\n";

  private Trace(Writer out, int ranks) {
    this.out = out;
    this.ranks = ranks;
  }

  /** Returns a sentence about what was left out, if anything was. */
  public static Optional<String> write(Path file, Subject run) throws IOException {
    Optional<String> leftOut = leftOut(run.profile());
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(
          "{\"displayTimeUnit\":\"ns\",\"otherData\":"
              + new Json()
                  .with("program", run.program())
                  .with("leftOut", leftOut.orElse("nothing"))
                  .with("failure", run.failure())
              + ",\"traceEvents\":[");
      Trace trace = new Trace(out, run.profile().ranks);
      for (AlignedLog log : run.profile().logs) {
        trace.writeSpans(log);
      }
      trace.writeMessages(run.profile().messages.all());
      for (Recording.Mark fault : run.faults()) {
        trace.event(
            "i", fault.text(), 0, MESSAGES, fault.nanos(), ",\"cat\":\"fault\",\"s\":\"g\"");
      }
      out.write("\n]}\n");
    }
    return leftOut;
  }

  private static Optional<String> leftOut(Profile profile) {
    long dropped =
        profile.logs.stream().mapToLong(log -> log.timeline().droppedUpToNanos()).max().orElse(-1);
    if (dropped >= 0) {
      return Optional.of(
          "The trace is full: after the start of the run it lacks messages, and spans of up to "
              + Words.time(dropped)
              + ".");
    }
    return profile.dropsMessages() || profile.calls.stream().anyMatch(call -> call.estimated)
        ? Optional.of("The trace lacks some messages and short calls.")
        : Optional.empty();
  }

  private void writeSpans(AlignedLog log) throws IOException {
    int rank = log.rank();
    name("process_name", rank, MESSAGES, "rank " + rank);
    name("thread_name", rank, MESSAGES, "messages");
    Set<Integer> named = new HashSet<>();
    for (Span span : log.timeline().spans()) {
      int kind =
          span.activity() == Span.Activity.REGION
              ? 1
              : span.activity() == Span.Activity.POLLING ? 2 : 0;
      boolean paused = span.activity() == Span.Activity.COLLECTOR_PAUSE;
      int track = paused ? COLLECTOR : FIRST_THREAD + span.thread() * THREAD_TRACKS.size() + kind;
      if (named.add(track)) {
        name(
            "thread_name",
            rank,
            track,
            paused ? "collector" : log.threads().get(span.thread()) + THREAD_TRACKS.get(kind));
      }
      Json details = new Json();
      if (!log.siteOf(span).isEmpty()) {
        details.with("line", log.siteOf(span));
      }
      if (log.peerOf(span) != Span.NONE) {
        details.with("for rank", log.peerOf(span));
      }
      Span.Activity activity = kind == 2 ? Span.Activity.WAITING : span.activity();
      long start = log.time(span.start());
      slice(
          log.nameOf(span),
          activity.name().toLowerCase(Locale.ROOT),
          rank,
          track,
          start,
          log.time(span.end()) - start,
          details);
    }
  }

  private void writeMessages(List<Message> messages) throws IOException {
    List<End> ends = new ArrayList<>();
    for (Message message : messages) {
      ends.add(new End(message.from(), message.start()));
      ends.add(new End(message.to(), message.end()));
    }
    // A flow binds to the slice that encloses its time, so no two on a rank may touch.
    long[] freeFrom = new long[ranks];
    for (End end : ends.stream().sorted(Comparator.comparingLong(each -> each.nanos)).toList()) {
      end.nanos = Math.max(end.nanos, freeFrom[end.rank]);
      freeFrom[end.rank] = end.nanos + 2;
    }
    for (int i = 0; i < ends.size(); i++) {
      Message message = messages.get(i / 2);
      End end = ends.get(i);
      Json details =
          new Json()
              .with("from", message.from())
              .with("to", message.to())
              .with("bytes", message.bytes());
      slice(message.name(), "message", end.rank, MESSAGES, end.nanos, 1, details);
      event(
          i % 2 == 0 ? "s" : "f",
          "message",
          end.rank,
          MESSAGES,
          end.nanos,
          ",\"cat\":\"message\",\"bp\":\"e\",\"id\":" + (i / 2 + 1));
    }
  }

  private void slice(
      String name, String category, int rank, int track, long start, long nanos, Json details)
      throws IOException {
    event(
        "X",
        name,
        rank,
        track,
        start,
        ",\"cat\":\"" + category + "\",\"dur\":" + micros(nanos) + ",\"args\":" + details);
  }

  private void name(String kind, int rank, int track, String name) throws IOException {
    event("M", kind, rank, track, 0, ",\"args\":" + new Json().with("name", name));
  }

  // Perfetto keeps process 0 for the kernel, and wants thread ids that differ across processes.
  private void event(String phase, String name, int rank, int track, long nanos, String rest)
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
            + ((long) track * ranks + rank + 1)
            + ",\"ts\":"
            + micros(nanos)
            + rest
            + "}");
    separator = ",\n";
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }
}
