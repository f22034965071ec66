package io.jfabric.testkit.conformance;

import io.jfabric.Access;
import io.jfabric.MemoryRegion;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines that register and fill regions, and those that check what a buffer holds. */
final class MemoryCommands {
  private static final Pattern RANGE = Pattern.compile("(\\w+)\\+(\\w+):(\\w+)(?:@(\\w+))?");

  /** Local buffers need no registration, so the local rights stand for nothing. */
  private static final Vocabulary<List<Access>> RIGHTS =
      new Vocabulary<>(
          "access",
          Map.of(
              "remote_read",
              List.of(Access.REMOTE_READ),
              "remote_write",
              List.of(Access.REMOTE_WRITE),
              "send",
              List.of(),
              "recv",
              List.of(),
              "read",
              List.of(),
              "write",
              List.of(),
              "none",
              List.of()));

  private MemoryCommands() {}

  private record Range(long offset, long length, long seed, long from) {
    static Range parse(String text) {
      Matcher range = RANGE.matcher(text);
      if (!range.matches()) {
        throw Stop.malformed("'" + text + "' is not OFFSET+LEN:SEED or OFFSET+LEN:SEED@FROM");
      }
      return new Range(
          Numbers.parse(range.group(1)),
          Numbers.parse(range.group(2)),
          Numbers.parse(range.group(3)),
          range.group(4) == null ? 0 : Numbers.parse(range.group(4)));
    }
  }

  static Step region(Line line) {
    String name = line.word("the region's name");
    String endpointName = line.word("the endpoint");
    GuardedBuffer.Shape pieces =
        GuardedBuffer.Shape.parse(line.required("len"), line.number("seed"));
    // A region is one segment, and peers cannot tell that from several.
    GuardedBuffer.Shape shape = new GuardedBuffer.Shape(List.of(pieces.length()), pieces.seed());
    List<String> rights = line.list("access");
    Access[] access =
        rights.isEmpty()
            ? Access.values()
            : RIGHTS.all(rights).stream().flatMap(List::stream).toArray(Access[]::new);
    Optional<String> counter = line.option("counter");
    return Step.of(
        run -> {
          NamedEndpoint endpoint = run.names().find(endpointName, NamedEndpoint.class);
          GuardedBuffer buffer = run.newBuffer(shape);
          MemoryRegion region = endpoint.domain().get().register(buffer.first(), access);
          run.names().declare(new Named.Region(name, endpoint, region, buffer));
          counter.ifPresent(
              k -> region.countWrites(run.names().findOpen(k, NamedCounter.class).counter));
        });
  }

  static Step store(Line line) {
    String name = line.word("the region");
    long offset = line.number("offset").orElse(0L);
    MemorySegment values = values(line);
    return Step.of(
        run -> run.names().find(name, Named.Region.class).buffer().store(offset, values));
  }

  static Step expectData(Line line) {
    String name = line.word("the context or region");
    List<Range> ranges = line.remainingWords().stream().map(Range::parse).toList();
    boolean waits = !line.has("wait", "no");
    return Step.of(
        run -> {
          Named.Buffered holder = run.names().find(name, Named.Buffered.class);
          MemorySegment image = holder.buffer().asStarted();
          for (Range range : ranges) {
            holder.buffer().checkRange(range.offset, range.length);
            Patterns.fill(image.asSlice(range.offset, range.length), range.seed, range.from);
          }
          expectBytes(run, holder, 0, image, waits);
        });
  }

  static Step expectValues(Line line) {
    String name = line.word("the context or region");
    long offset = line.number("offset").orElse(0L);
    MemorySegment values = values(line);
    boolean waits = !line.has("wait", "no");
    return Step.of(
        run ->
            expectBytes(run, run.names().find(name, Named.Buffered.class), offset, values, waits));
  }

  private static MemorySegment values(Line line) {
    return MemorySegment.ofArray(
        Numbers.encode(Vocabulary.TYPES.get(line.required("type")), line.required("values")));
  }

  private static void expectBytes(
      Run run, Named.Buffered holder, long offset, MemorySegment bytes, boolean waits)
      throws InterruptedException {
    GuardedBuffer buffer = holder.buffer();
    if (waits
        && holder instanceof Named.Region
        && run.rounds().await(() -> buffer.difference(offset, bytes).isEmpty())) {
      return;
    }
    Optional<String> difference = buffer.difference(offset, bytes);
    if (difference.isPresent()) {
      throw Stop.failed(holder + ": " + difference.get());
    }
  }
}
