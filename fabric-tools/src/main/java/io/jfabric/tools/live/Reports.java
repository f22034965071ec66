package io.jfabric.tools.live;

import io.jfabric.Job;
import io.jfabric.tools.hang.RankState;
import io.jfabric.tools.live.Request.Kind;
import io.jfabric.tools.misuse.Findings;
import io.jfabric.tools.misuse.Leftovers;
import io.jfabric.tools.watch.Post;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's side of the checks and the profile: it collects, prints and has them written.
 */
final class Reports {
  /** How long the ranks that are still at work when the coordinator ends well have to finish. */
  private static final long FINISH_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final long FIRST_WRITE_SECONDS = 10;
  private static final long LONGEST_WRITE_PERIOD_SECONDS = 600;

  private final Job job;
  private final Options options;
  private final Peers peers;
  private final Tasks tasks;
  private final Console console;
  private final Clocks clocks = new Clocks();
  private final Map<Integer, RankResult> results = new ConcurrentSkipListMap<>();
  private final Set<Integer> left = ConcurrentHashMap.newKeySet();
  private boolean concluded;
  private boolean printedMisuse;
  private boolean abortGranted;
  private boolean wroteForUnfinished;

  Reports(Job job, Options options, Peers peers, Tasks tasks, Console console) {
    this.job = job;
    this.options = options;
    this.peers = peers;
    this.tasks = tasks;
    this.console = console;
  }

  /** How long collecting and writing may take. */
  long patienceNanos() {
    return 4 * Tasks.patienceNanos(job);
  }

  /** So that even a job whose ranks are all killed at once leaves something. */
  void writeNowAndThen() throws InterruptedException {
    for (long seconds = FIRST_WRITE_SECONDS;
        ;
        seconds = Math.min(2 * seconds, LONGEST_WRITE_PERIOD_SECONDS)) {
      TimeUnit.SECONDS.sleep(seconds);
      writeSoFar();
    }
  }

  /** A rank is ending. If its domains are open, a launcher may be about to kill the others. */
  boolean leaving(int rank, boolean finished) {
    if (rank == job.rank()) {
      return conclude(null, finished);
    }
    collect(List.of(rank), Kind.COLLECT_LAST, 0);
    left.add(rank);
    if (!finished && claimWrite()) {
      writeSoFar();
    }
    return true;
  }

  /** Returns whether the rank that asks is the one to abort the job. */
  synchronized boolean misused() {
    if (concluded) {
      collect(present(), Kind.COLLECT, 0);
      var _ = printErrors(findings());
    }
    var _ = conclude(null, false);
    boolean first = !abortGranted;
    abortGranted = true;
    return first;
  }

  /** Prints what the checks have found and writes the files, once. */
  synchronized boolean conclude(@Nullable String failure, boolean awaitsOthers) {
    if (concluded || !(options.checks() || options.records())) {
      return true;
    }
    concluded = true;
    collect(present(), Kind.COLLECT_LAST, awaitsOthers ? FINISH_NANOS : 0);
    Findings findings = findings();
    findings
        .warnings()
        .forEach(warning -> console.print("warning" + Console.where(job) + ": " + warning));
    String misuse = printErrors(findings);
    write(misuse == null ? failure : failure == null ? misuse : misuse + "\n" + failure, true);
    return true;
  }

  private synchronized boolean claimWrite() {
    boolean first = !wroteForUnfinished;
    wroteForUnfinished = true;
    return first;
  }

  private synchronized void writeSoFar() {
    if (!concluded && options.records()) {
      collect(present(), Kind.COLLECT, 0);
      write(null, false);
    }
  }

  private List<Integer> present() {
    return IntStream.range(0, job.size()).boxed().filter(rank -> !left.contains(rank)).toList();
  }

  private void collect(List<Integer> ranks, Kind kind, long finishNanos) {
    Request request = new Request(kind, job.rank(), finishNanos, "");
    tasks.forEach(
        ranks,
        rank -> {
          // The clock comes first, since a rank may go as soon as it has given its last results.
          if (options.records()) {
            clocks.add(rank, peers.clockOffset(rank));
          }
          results.put(rank, (RankResult) peers.call(rank, request));
        },
        Tasks.patienceNanos(job) + finishNanos);
  }

  private @Nullable String printErrors(Findings findings) {
    if (findings.errors().isEmpty()) {
      return null;
    }
    String misuse =
        "misuse" + Console.where(job) + ":\n  " + String.join("\n  ", findings.errors());
    if (!printedMisuse) {
      printedMisuse = true;
      console.print("fabric: " + misuse);
    }
    return misuse;
  }

  private Findings findings() {
    Findings findings = new Findings(job.size(), false);
    Map<String, Integer> ranksByAddress = new HashMap<>();
    results
        .values()
        .forEach(
            result ->
                result.endpoints.forEach(address -> ranksByAddress.put(address, result.rank)));
    for (RankResult result : results.values()) {
      result.errors.forEach(
          text -> findings.error(result.rank, () -> Post.withRanks(text, ranksByAddress)));
      result.warnings.forEach(
          text -> findings.warning(result.rank, () -> Post.withRanks(text, ranksByAddress)));
      for (RankResult.Unreceived message : result.unreceived) {
        RankResult sender = results.get(ranksByAddress.getOrDefault(message.sender, Post.ANY));
        for (RankState.Item send : sender == null ? List.<RankState.Item>of() : sender.sends) {
          if (sender != null
              && send.envelope().tag() == message.tag
              && result.endpoints.contains(send.peer())) {
            findings.error(sender.rank, () -> Leftovers.neverReceived(send.text()));
          }
        }
      }
    }
    return findings;
  }

  private void write(@Nullable String failure, boolean last) {
    if (options.records()) {
      new ReportFiles(options, console)
          .write(job.size(), List.copyOf(results.values()), clocks, failure, last);
    }
  }
}
