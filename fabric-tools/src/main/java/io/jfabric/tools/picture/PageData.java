package io.jfabric.tools.picture;

import io.jfabric.tools.profile.AlignedLog;
import io.jfabric.tools.profile.CriticalPath;
import io.jfabric.tools.profile.Density;
import io.jfabric.tools.profile.Messages.Message;
import io.jfabric.tools.profile.Profile;
import io.jfabric.tools.profile.Span;
import io.jfabric.tools.profile.Timeline;
import io.jfabric.tools.watch.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The JSON from which the page's script draws the timeline of any ranks, and the matrix. */
final class PageData {
  private static final int MAX_NAMES = 20_000;
  private static final int MAX_SPANS = 160_000;
  private static final int MIN_SPANS_PER_RANK = 12;
  private static final int MAX_MESSAGES = 50_000;
  private static final int MAX_SEGMENTS = 20_000;
  private static final int MATRIX_SIDE = 128;

  /** A sentence for each thing that the pictures lack. */
  final List<String> cuts = new ArrayList<>();

  private final Subject run;
  private final Profile profile;
  private final Map<String, Integer> names = new LinkedHashMap<>(Map.of("(name left out)", 0));
  private long droppedUpToNanos = -1;

  PageData(Subject run) {
    this.run = run;
    profile = run.profile();
  }

  String json() {
    int ranksPerCell = Math.ceilDiv(profile.ranks, MATRIX_SIDE);
    List<Message> messages = profile.messages.all();
    Json data =
        new Json()
            .with("ranks", profile.ranks)
            .with("simulated", profile.simulated)
            .with("end", Math.max(1, profile.nanos))
            .with("logs", profile.logs.stream().map(this::rank).toList())
            .with("messages", messages.stream().limit(MAX_MESSAGES).map(this::message).toList())
            .with("path", path())
            .with(
                "faults",
                run.faults().stream().map(f -> new long[] {f.nanos(), index(f.text())}).toList())
            .with("ranksPerCell", ranksPerCell)
            .with("matrix", matrix(ranksPerCell))
            .with("names", List.copyOf(names.keySet()));
    if (droppedUpToNanos >= 0) {
      cuts.add(
          "After the start of the run, the timeline shows spans of up to "
              + Words.time(droppedUpToNanos)
              + " only by their share of the time.");
    }
    if (profile.dropsMessages() || messages.size() > MAX_MESSAGES) {
      cuts.add("The timeline has only the first messages.");
    }
    if (ranksPerCell > 1) {
      cuts.add("A cell of the matrix adds up " + ranksPerCell + " ranks each way.");
    }
    return data.toString();
  }

  private Json rank(AlignedLog log) {
    Timeline timeline =
        log.timeline().copy(Math.max(MIN_SPANS_PER_RANK, MAX_SPANS / profile.ranks));
    droppedUpToNanos = Math.max(droppedUpToNanos, timeline.droppedUpToNanos());
    Density density = timeline.density();
    return new Json()
        .with("rank", log.rank())
        .with("start", log.startNanos())
        .with("end", log.endNanos())
        .with("computing", profile.computingNanos(log))
        .with("waiting", log.waitingNanos())
        .with("spans", timeline.spans().stream().map(span -> span(log, span)).toList())
        .with("bin", density.binNanos())
        .with(
            "density",
            IntStream.range(0, density.isEmpty() ? 0 : Density.CHANNELS)
                .mapToObj(channel -> shades(density, channel))
                .toList());
  }

  private long[] span(AlignedLog log, Span span) {
    return new long[] {
      log.time(span.start()),
      span.nanos(),
      span.activity().ordinal(),
      index(log.nameOf(span)),
      index(log.siteOf(span)),
      log.peerOf(span)
    };
  }

  /** A letter for each bin, from a for none of its time to z for all. */
  private static String shades(Density density, int channel) {
    StringBuilder letters = new StringBuilder();
    for (int bin = 0; bin < density.bins(); bin++) {
      letters.append((char) ('a' + Math.round(25 * density.share(channel, bin))));
    }
    return letters.toString();
  }

  private long[] message(Message message) {
    return new long[] {
      message.from(),
      message.to(),
      message.start(),
      message.end() - message.start(),
      message.bytes(),
      index(message.name())
    };
  }

  private List<long[]> path() {
    return profile.criticalPath.segments.stream()
        .sorted(Comparator.comparingLong((CriticalPath.Segment each) -> each.start() - each.end()))
        .limit(MAX_SEGMENTS)
        .map(each -> new long[] {each.rank(), each.start(), each.end() - each.start()})
        .toList();
  }

  private List<long[]> matrix(int ranksPerCell) {
    int side = Math.ceilDiv(profile.ranks, ranksPerCell);
    long[][] cells = new long[side][side];
    for (Profile.Pair pair : profile.trafficBytes) {
      cells[pair.from() / ranksPerCell][pair.to() / ranksPerCell] += pair.amount();
    }
    return List.of(cells);
  }

  private int index(String name) {
    if (names.size() < MAX_NAMES) {
      names.putIfAbsent(name, names.size());
    }
    return names.getOrDefault(name, 0);
  }
}
