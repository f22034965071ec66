package io.jfabric.tools.picture;

import io.jfabric.tools.profile.Profile;
import io.jfabric.tools.profile.Reason;
import io.jfabric.tools.profile.Total;
import io.jfabric.tools.watch.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of the page, as HTML. */
final class Tables {
  private static final int MAX_BARS = 10;
  private static final int MAX_TOTALS = 200;
  private static final int MAX_PATH_RANKS = 4;
  private static final String SPREAD = "<td>Least of a rank<td>Mean<td>Most of a rank";

  private record Bar(String name, double share, String value) {}

  /** A sentence for each table that was cut short. */
  final List<String> cuts = new ArrayList<>();

  private final Profile profile;
  private final double runNanos;

  Tables(Profile profile) {
    this.profile = profile;
    runNanos = (double) Math.max(1, profile.nanos);
  }

  String calls() {
    // Starting takes the same however long the run, and would head the table of a short trial.
    return totals(
        profile.calls.stream()
            .sorted(Comparator.comparing(call -> call.name.equals("MPI_Init")))
            .toList(),
        "line",
        "<th>Call<th>Line<td>Calls<td>Time<td colspan=\"2\">Share<td>Bytes"
            + SPREAD
            + "<th>Waited most for",
        call ->
            "<th>%s<th class=\"site\">%s%s<td>%s%s<th>%s"
                .formatted(
                    Escapes.html(call.name),
                    Escapes.html(call.site),
                    time(call),
                    Words.bytes(call.bytes),
                    spread(call),
                    mainReason(call)),
        "No call was recorded.");
  }

  String regions() {
    return totals(
        profile.regions,
        "region",
        "<th>Region<td>Times<td>Time<td colspan=\"2\">Share<td>In calls" + SPREAD,
        region ->
            "<th class=\"site\">%s%s<td>%s%s"
                .formatted(
                    Escapes.html(region.name),
                    time(region),
                    Words.time(region.callNanos),
                    spread(region)),
        "Name parts of the program with <code>try (var _ = job.region(\"halo\")) { &#8230; }</code>.");
  }

  String reasons() {
    return table(
        Stream.of(Reason.values())
            .map(reason -> timeBar(reason.words, profile.waitNanos(reason), profile.rankNanos()))
            .toList(),
        "");
  }

  String path() {
    String ranks =
        Figures.ranked(profile.criticalPath.nanosByRank).stream()
            .limit(MAX_PATH_RANKS)
            .map(
                each ->
                    "rank "
                        + each.getKey()
                        + " for "
                        + percent(each.getValue().doubleValue() / runNanos))
            .collect(Collectors.joining(", ", "<p>It lies on ", " of the run.</p>"));
    List<Map.Entry<String, Long>> steps = Figures.ranked(profile.criticalPath.nanosByActivity);
    return (steps.isEmpty() ? "" : ranks)
        + table(
            steps.stream()
                .limit(MAX_BARS)
                .map(each -> timeBar(each.getKey(), each.getValue(), runNanos))
                .toList(),
            "The run took no time.");
  }

  String waits() {
    return bars(
        profile.waitingNanos,
        pair ->
            new Bar(
                "rank " + pair.from() + " for rank " + pair.to(),
                (double) pair.amount() / runNanos,
                Words.time(pair.amount())),
        "waiting pair",
        "No rank waited for another.");
  }

  String links(List<Platform.Link> links) {
    return bars(
        links,
        link -> {
          double share = (double) link.busyNanos() / runNanos;
          return new Bar(
              link.name(), share, percent(share) + " busy, " + Words.bytes(link.bytes()));
        },
        "link",
        "No traffic left its router.");
  }

  String sizes() {
    long[] counts = profile.countsBySizeClass;
    double all = (double) profile.messageCount();
    return table(
        IntStream.range(0, counts.length)
            .filter(bits -> counts[bits] > 0)
            .mapToObj(
                bits ->
                    new Bar(
                        bits <= 1
                            ? Words.bytes(bits)
                            : Words.bytes(1L << (bits - 1))
                                + " to under "
                                + Words.bytes(1L << bits),
                        (double) counts[bits] / all,
                        Words.count(counts[bits], "message")))
            .toList(),
        "There were no messages.");
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  private String time(Total total) {
    String about = total.estimated ? "&#8776; " : "";
    double share = (double) total.nanos / profile.rankNanos();
    return String.format(
        Locale.ROOT,
        "<td>%s%,d<td>%s%s%s<td>%s",
        about,
        total.count,
        about,
        Words.time(total.nanos),
        bar(share),
        percent(share));
  }

  private static String spread(Total total) {
    return "<td>%s <small>(%s)</small><td>%s<td>%s <small>(%s)</small>"
        .formatted(
            Words.time(total.leastNanos),
            total.leastRank,
            Words.time(total.meanNanos()),
            Words.time(total.mostNanos),
            total.mostRank);
  }

  private static String mainReason(Total call) {
    Reason most =
        Stream.of(Reason.values()).max(Comparator.comparingLong(call::waitNanos)).orElseThrow();
    return call.waitNanos(most) == 0
        ? ""
        : most.words + " <small>" + Words.time(call.waitNanos(most)) + "</small>";
  }

  private String totals(
      List<Total> totals, String noun, String head, Function<Total, String> cells, String ifEmpty) {
    noteCut(totals.size(), MAX_TOTALS, noun);
    return totals.isEmpty()
        ? "<p>" + ifEmpty + "</p>"
        : totals.stream()
            .limit(MAX_TOTALS)
            .map(total -> "<tr>" + cells.apply(total))
            .collect(
                Collectors.joining(
                    "\n",
                    "<div class=\"totals\"><table><thead><tr>" + head + "</thead>",
                    "</table></div>"));
  }

  private static Bar timeBar(String name, long nanos, double ofNanos) {
    double share = (double) nanos / ofNanos;
    return new Bar(name, share, Words.time(nanos) + ", " + percent(share));
  }

  private <T> String bars(List<T> items, Function<T, Bar> bar, String noun, String ifEmpty) {
    noteCut(items.size(), MAX_BARS, noun);
    return table(items.stream().limit(MAX_BARS).map(bar).toList(), ifEmpty);
  }

  private void noteCut(int count, int most, String noun) {
    if (count > most) {
      cuts.add("Of " + Words.count(count, noun) + ", the top " + most + " are listed.");
    }
  }

  private static String table(List<Bar> bars, String ifEmpty) {
    return bars.isEmpty()
        ? "<p>" + ifEmpty + "</p>"
        : bars.stream()
            .map(row -> "<tr><th>" + Escapes.html(row.name) + bar(row.share) + "<td>" + row.value)
            .collect(Collectors.joining("\n", "<table>", "</table>"));
  }

  private static String bar(double share) {
    return "<td class=\"bar\"><i style=\"width:" + percent(Math.min(1, share)) + "\"></i>";
  }
}
