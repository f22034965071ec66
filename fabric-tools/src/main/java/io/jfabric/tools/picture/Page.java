package io.jfabric.tools.picture;

import static java.util.Objects.requireNonNull;

import io.jfabric.tools.watch.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one web page about a run, which needs no other file and no network. */
public final class Page {
  private static final int MAX_ROWS = 10;
  private static final int MAX_FAILURE_CHARS = 100_000;
  private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

  private record Row(String name, double share, String value) {}

  private final Recording recording;
  private final List<String> leftOut = new ArrayList<>();

  private Page(Recording recording) {
    this.recording = recording;
  }

  /** The failure, if there was one, heads the page. */
  public static void write(
      Path file, String program, Recording recording, Platform platform, @Nullable String failure)
      throws IOException {
    write(file, program, recording, platform, failure, new Scaling(false));
  }

  /** The same for the last run of a scaling study, with the plot of all its sizes. */
  public static void write(
      Path file,
      String program,
      Recording recording,
      Platform platform,
      @Nullable String failure,
      Scaling scaling)
      throws IOException {
    Page page = new Page(recording);
    Map<String, String> slots = new HashMap<>();
    slots.put("program", Escapes.html(program));
    slots.put("facts", page.facts(platform));
    slots.put(
        "failure",
        failure == null
            ? ""
            : "<pre id=\"failure\">"
                + Escapes.html(failure.substring(0, Math.min(failure.length(), MAX_FAILURE_CHARS)))
                + "</pre>");
    slots.put("scaling", scaling.html());
    page.noteLimits();
    slots.put("links", page.links(platform.links()));
    slots.put("sizes", page.sizes());
    slots.put("waits", page.waits());
    slots.put(
        "leftOut",
        page.leftOut.isEmpty()
            ? "Nothing was left out."
            : "Left out: " + String.join(" ", page.leftOut));
    slots.put("data", PageData.of(recording));
    slots.put("script", resource("page.js"));
    Files.writeString(
        file,
        SLOT.matcher(resource("page.html"))
            .replaceAll(
                slot -> Matcher.quoteReplacement(requireNonNull(slots.get(slot.group(1))))));
  }

  private String facts(Platform platform) {
    double rankNanos = Math.max(1, (double) recording.endNanos * recording.ranks);
    return Stream.of(
            Map.entry(Words.time(recording.endNanos), "predicted time"),
            Map.entry(Words.count(recording.ranks, "rank"), "on " + platform.name()),
            Map.entry(
                Words.bytes(recording.bytes), "in " + Words.count(recording.messages, "message")),
            Map.entry(
                percent(Arrays.stream(recording.computingNanos).asDoubleStream().sum() / rankNanos),
                "computing"),
            Map.entry(
                percent(Arrays.stream(recording.waitingNanos).asDoubleStream().sum() / rankNanos),
                "waiting"))
        .map(
            fact ->
                "<div><b>%s</b> %s</div>".formatted(fact.getKey(), Escapes.html(fact.getValue())))
        .collect(Collectors.joining());
  }

  private void noteLimits() {
    Timeline timeline = recording.page;
    if (timeline.ranks < recording.ranks) {
      leftOut.add(
          "The timeline shows only the first %s of %s, and the messages among them."
              .formatted(timeline.ranks, Words.count(recording.ranks, "rank")));
    }
    if (timeline.isFull()) {
      leftOut.add("The timeline stops at " + Words.time(timeline.fullAtNanos) + ".");
    }
    if (recording.ranksPerCell > 1) {
      leftOut.add("A cell of the matrix adds up " + recording.ranksPerCell + " ranks each way.");
    }
    if (recording.dropsPairs) {
      leftOut.add(
          "Waits are added up only for the first "
              + Words.count(recording.nanosByPair.size(), "pair")
              + ".");
    }
  }

  private String links(List<Platform.Link> links) {
    noteCut(links.size(), "link");
    double total = (double) Math.max(1, recording.endNanos);
    return table(
        links.stream()
            .limit(MAX_ROWS)
            .map(
                link ->
                    new Row(
                        link.name(),
                        link.busyNanos() / total,
                        percent(link.busyNanos() / total) + " busy, " + Words.bytes(link.bytes())))
            .toList(),
        "No traffic left its router.");
  }

  private String sizes() {
    long[] counts = recording.countsBySizeClass;
    return table(
        IntStream.range(0, counts.length)
            .filter(bits -> counts[bits] > 0)
            .mapToObj(
                bits ->
                    new Row(
                        bits <= 1
                            ? Words.bytes(bits)
                            : Words.bytes(1L << (bits - 1))
                                + " to under "
                                + Words.bytes(1L << bits),
                        (double) counts[bits] / (double) recording.messages,
                        Words.count(counts[bits], "message")))
            .toList(),
        "There were no messages.");
  }

  private String waits() {
    noteCut(recording.nanosByPair.size(), "waiting pair");
    return table(
        recording.nanosByPair.entrySet().stream()
            .sorted(
                Map.Entry.<Recording.Pair, Long>comparingByValue()
                    .reversed()
                    .thenComparingInt(pair -> pair.getKey().waiter())
                    .thenComparingInt(pair -> pair.getKey().awaited()))
            .limit(MAX_ROWS)
            .map(
                pair ->
                    new Row(
                        "rank " + pair.getKey().waiter() + " for rank " + pair.getKey().awaited(),
                        pair.getValue().doubleValue() / (double) Math.max(1, recording.endNanos),
                        Words.time(pair.getValue())))
            .toList(),
        "No rank waited for another.");
  }

  private void noteCut(int count, String noun) {
    if (count > MAX_ROWS) {
      leftOut.add("Of " + Words.count(count, noun) + ", the top " + MAX_ROWS + " are listed.");
    }
  }

  private static String table(List<Row> rows, String ifEmpty) {
    return rows.isEmpty()
        ? "<p>" + ifEmpty + "</p>"
        : rows.stream()
            .map(
                row ->
                    "<tr><th>%s<td class=\"bar\"><i style=\"width:%s\"></i><td>%s"
                        .formatted(
                            Escapes.html(row.name), percent(Math.min(1, row.share)), row.value))
            .collect(Collectors.joining("\n", "<table>", "</table>"));
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
