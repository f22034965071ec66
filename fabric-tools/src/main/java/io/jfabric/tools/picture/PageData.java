package io.jfabric.tools.picture;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The JSON from which the page's script draws the timeline and the matrix. */
final class PageData {
  private static final int MAX_NAMES = 10_000;
  private static final int MAX_NAME_CHARS = 160;
  private static final int MAX_FAULTS = 1_000;
  private static final int MAX_BARS = 512;

  private final Map<String, Integer> names = new LinkedHashMap<>(Map.of("(name left out)", 0));

  private PageData() {}

  static String of(Recording recording) {
    return new PageData().json(recording);
  }

  private String json(Recording recording) {
    Timeline timeline = recording.page;
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("ranks", recording.ranks);
    fields.put("rows", timeline.ranks);
    fields.put("end", Math.max(1, Math.min(recording.endNanos, timeline.fullAtNanos)));
    fields.put(
        "spans",
        array(
            timeline.spans.stream()
                .map(
                    s ->
                        numbers(
                            s.rank(),
                            s.start(),
                            s.end() - s.start(),
                            s.activity().ordinal(),
                            index(s.name()),
                            s.peer()))));
    fields.put(
        "messages",
        array(
            timeline.messages.stream()
                .map(
                    m ->
                        numbers(
                            m.from(),
                            m.to(),
                            m.start(),
                            m.end() - m.start(),
                            m.bytes(),
                            index(m.name())))));
    fields.put(
        "faults",
        array(
            recording.faults.stream()
                .limit(MAX_FAULTS)
                .map(f -> numbers(f.nanos(), index(f.text())))));
    fields.put("names", array(names.keySet().stream().map(Escapes::json)));
    fields.put("ranksPerCell", recording.ranksPerCell);
    fields.put("matrix", array(Stream.of(recording.bytesByCell).map(PageData::numbers)));
    int ranksPerBar = Math.ceilDiv(recording.ranks, MAX_BARS);
    fields.put("ranksPerBar", ranksPerBar);
    fields.put("total", Math.max(1, recording.endNanos));
    fields.put("computing", means(recording.computingNanos, ranksPerBar));
    fields.put("waiting", means(recording.waitingNanos, ranksPerBar));
    fields.put("ends", numbers(Arrays.copyOf(recording.endNanosByRank, timeline.ranks)));
    return fields.entrySet().stream()
        .map(field -> Escapes.json(field.getKey()) + ":" + field.getValue())
        .collect(Collectors.joining(",\n", "{", "}"));
  }

  private int index(String name) {
    String brief =
        name.length() > MAX_NAME_CHARS ? name.substring(0, MAX_NAME_CHARS) + "..." : name;
    if (names.size() < MAX_NAMES) {
      names.putIfAbsent(brief, names.size());
    }
    return names.getOrDefault(brief, 0);
  }

  private static String means(long[] values, int perGroup) {
    return numbers(
        IntStream.iterate(0, first -> first < values.length, first -> first + perGroup)
            .mapToObj(
                first -> Arrays.stream(values, first, Math.min(values.length, first + perGroup)))
            .mapToLong(group -> Math.round(group.average().orElseThrow()))
            .toArray());
  }

  private static String numbers(long... values) {
    return array(LongStream.of(values).mapToObj(Long::toString));
  }

  private static String array(Stream<String> items) {
    return items.collect(Collectors.joining(",", "[", "]"));
  }
}
