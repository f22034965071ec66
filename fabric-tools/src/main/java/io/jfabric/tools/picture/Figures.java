package io.jfabric.tools.picture;

import io.jfabric.tools.profile.AlignedLog;
import io.jfabric.tools.profile.CriticalPath;
import io.jfabric.tools.profile.Profile;
import io.jfabric.tools.profile.Reason;
import io.jfabric.tools.profile.Total;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Writes every figure of the page as JSON, with no table cut short. Keys are only ever added. */
public final class Figures {
  private Figures() {}

  public static void write(Path file, Subject run) throws IOException {
    Profile profile = run.profile();
    long[] counts = profile.countsBySizeClass;
    Json figures =
        new Json()
            .with("program", run.program())
            .with("platform", run.platform().name())
            .with("simulated", profile.simulated)
            .with("failure", run.failure())
            .with("gaps", run.gaps())
            .with("ranks", profile.ranks)
            .with("nanos", profile.nanos)
            .with("messages", profile.messageCount())
            .with("bytes", profile.bytes())
            .with("calls", profile.calls.stream().map(call -> call(call, profile)).toList())
            .with("regions", profile.regions.stream().map(each -> region(each, profile)).toList())
            .with("waits", withWaits(new Json(), profile::waitNanos))
            .with("criticalPath", path(profile.criticalPath))
            .with("byRank", profile.logs.stream().map(log -> rank(log, profile)).toList())
            .with("waitingPairs", pairs(profile.waitingNanos, "rank", "forRank", "nanos"))
            .with("traffic", pairs(profile.trafficBytes, "from", "to", "bytes"))
            .with(
                "sizes",
                IntStream.range(0, counts.length)
                    .filter(bits -> counts[bits] > 0)
                    .mapToObj(
                        bits ->
                            new Json()
                                .with("leastBytes", bits == 0 ? 0 : 1L << (bits - 1))
                                .with("messages", counts[bits]))
                    .toList())
            .with("links", run.platform().links().stream().map(Figures::link).toList());
    Files.writeString(file, figures + "\n");
  }

  /** The largest first. */
  static <K extends Comparable<K>> List<Map.Entry<K, Long>> ranked(Map<K, Long> amounts) {
    return amounts.entrySet().stream()
        .sorted(
            Comparator.<Map.Entry<K, Long>>comparingLong(entry -> -entry.getValue())
                .thenComparing(Map.Entry::getKey))
        .toList();
  }

  private static Json call(Total call, Profile profile) {
    Json json =
        new Json().with("call", call.name).with("site", call.site).with("calls", call.count);
    withTime(json, call, profile).with("bytes", call.bytes).with("estimated", call.estimated);
    return withWaits(json, call::waitNanos);
  }

  private static Json region(Total region, Profile profile) {
    Json json = new Json().with("name", region.name).with("count", region.count);
    return withTime(json, region, profile).with("callNanos", region.callNanos);
  }

  private static Json withTime(Json json, Total total, Profile profile) {
    return json.with("nanos", total.nanos)
        .with("share", (double) total.nanos / profile.rankNanos())
        .with("ranks", total.ranks)
        .with("leastNanos", total.leastNanos)
        .with("leastRank", total.leastRank)
        .with("meanNanos", total.meanNanos())
        .with("mostNanos", total.mostNanos)
        .with("mostRank", total.mostRank);
  }

  private static Json withWaits(Json json, ToLongFunction<Reason> nanos) {
    for (Reason reason : Reason.values()) {
      json.with(reason.jsonKey, nanos.applyAsLong(reason));
    }
    return json;
  }

  private static Json path(CriticalPath path) {
    return new Json()
        .with(
            "byActivity",
            ranked(path.nanosByActivity).stream()
                .map(
                    each ->
                        new Json().with("activity", each.getKey()).with("nanos", each.getValue()))
                .toList())
        .with(
            "byRank",
            ranked(path.nanosByRank).stream()
                .map(each -> new Json().with("rank", each.getKey()).with("nanos", each.getValue()))
                .toList());
  }

  private static Json rank(AlignedLog log, Profile profile) {
    return new Json()
        .with("rank", log.rank())
        .with("startNanos", log.startNanos())
        .with("endNanos", log.endNanos())
        .with("computingNanos", profile.computingNanos(log))
        .with("callNanos", log.callNanos())
        .with("waitingNanos", log.waitingNanos())
        .with("collectorNanos", log.pausedNanos());
  }

  private static List<Json> pairs(List<Profile.Pair> pairs, String from, String to, String amount) {
    return pairs.stream()
        .map(
            pair ->
                new Json().with(from, pair.from()).with(to, pair.to()).with(amount, pair.amount()))
        .toList();
  }

  private static Json link(Platform.Link link) {
    return new Json()
        .with("name", link.name())
        .with("busyNanos", link.busyNanos())
        .with("bytes", link.bytes());
  }
}
