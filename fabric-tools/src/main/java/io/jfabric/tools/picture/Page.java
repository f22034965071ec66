package io.jfabric.tools.picture;

import static java.util.Objects.requireNonNull;

import io.jfabric.tools.profile.AlignedLog;
import io.jfabric.tools.profile.Profile;
import io.jfabric.tools.watch.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes one web page about a run, which needs no other file and no network. */
public final class Page {
  private static final int MAX_FAILURE_CHARS = 100_000;
  private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

  private Page() {}

  /** The failure, if there was one, heads the page. */
  public static void write(Path file, Subject run) throws IOException {
    write(file, run, new Scaling(false));
  }

  /** The same for the last run of a scaling study, with the plot of all its sizes. */
  public static void write(Path file, Subject run, Scaling scaling) throws IOException {
    Profile profile = run.profile();
    Tables tables = new Tables(profile);
    PageData data = new PageData(run);
    String failure = run.failure();
    Map<String, String> slots = new HashMap<>();
    slots.put("program", Escapes.html(run.program()));
    slots.put("kind", profile.simulated ? "simulated" : "real");
    slots.put("facts", facts(run));
    slots.put(
        "failure",
        failure == null
            ? ""
            : "<pre id=\"failure\">"
                + Escapes.html(failure.substring(0, Math.min(failure.length(), MAX_FAILURE_CHARS)))
                + "</pre>");
    slots.put("scaling", scaling.html());
    slots.put("calls", tables.calls());
    slots.put("regions", tables.regions());
    slots.put("reasons", tables.reasons());
    slots.put("path", tables.path());
    slots.put("links", tables.links(run.platform().links()));
    slots.put("sizes", tables.sizes());
    slots.put("waits", tables.waits());
    slots.put("data", data.json());
    List<String> leftOut = new ArrayList<>(run.gaps());
    if (profile.calls.stream().anyMatch(call -> call.estimated)) {
      leftOut.add(
          "Calls came too fast for all to be timed, so figures marked \u2248 are estimates from samples.");
    }
    leftOut.addAll(data.cuts);
    leftOut.addAll(tables.cuts);
    slots.put(
        "leftOut",
        leftOut.isEmpty()
            ? "Nothing was left out."
            : Escapes.html("Left out: " + String.join(" ", leftOut)));
    slots.put("script", resource("page.js"));
    Files.writeString(
        file,
        SLOT.matcher(resource("page.html"))
            .replaceAll(
                slot -> Matcher.quoteReplacement(requireNonNull(slots.get(slot.group(1))))));
  }

  private static String facts(Subject run) {
    Profile profile = run.profile();
    String paused = share(profile, AlignedLog::pausedNanos);
    return fact(Words.time(profile.nanos), profile.simulated ? "predicted time" : "run time")
        + fact(Words.count(profile.ranks, "rank"), "on " + run.platform().name())
        + fact(Words.bytes(profile.bytes()), "in " + Words.count(profile.messageCount(), "message"))
        + fact(share(profile, profile::computingNanos), "computing")
        + fact(share(profile, AlignedLog::waitingNanos), "waiting")
        + (profile.simulated ? "" : fact(paused, "in collector pauses"));
  }

  private static String share(Profile profile, ToLongFunction<AlignedLog> nanos) {
    return Tables.percent(
        profile.logs.stream().mapToLong(nanos).asDoubleStream().sum() / profile.rankNanos());
  }

  private static String fact(String figure, String words) {
    return "<div><b>" + figure + "</b> " + Escapes.html(words) + "</div>";
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
