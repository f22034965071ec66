package io.jfabric.testkit.check;

import io.jfabric.internal.Verb;
import io.jfabric.sim.BlockedThread;
import io.jfabric.sim.SimulationException;
import io.jfabric.tools.hang.HangReport;
import io.jfabric.tools.watch.Ledger;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Site;
import io.jfabric.tools.watch.Stacks;
import io.jfabric.tools.watch.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Explains a run that can never end: who waits for what, the cycle, and the near misses. */
final class StallReport {

  private static final int MAX_STACKS = 4;

  private record Stuck(
      BlockedThread thread, Site site, Optional<Wait> waiting, List<Post> awaited) {
    int rank() {
      return thread.rank();
    }

    boolean isInBarrier() {
      return thread.stack().stream()
          .anyMatch(
              frame ->
                  frame.getMethodName().equals("barrier")
                      && frame.getClassName().startsWith("io.jfabric.sim."));
    }
  }

  private final SimulationException stall;
  private final Ledger ledger;
  private final int ranks;
  private final Set<Integer> killed;
  private final Predicate<StackTraceElement> isUsers;
  private final List<Stuck> stuck;
  private final Set<Integer> stuckRanks;
  private final List<String> lines = new ArrayList<>();

  StallReport(
      SimulationException stall,
      Ledger ledger,
      int ranks,
      Set<Integer> killed,
      Predicate<StackTraceElement> isUsers) {
    this.stall = stall;
    this.ledger = ledger;
    this.ranks = ranks;
    this.killed = killed;
    this.isUsers = isUsers;
    stuck = stall.blockedThreads().stream().map(this::examine).toList();
    stuckRanks = stuck.stream().map(Stuck::rank).collect(Collectors.toSet());
  }

  String text() {
    lines.add(String.valueOf(stall.getMessage()).lines().findFirst().orElseThrow());
    lines.addAll(
        states()
            .lines(ledger.unmatched().stream().map(send -> operationOf(send, send.peer)).toList()));
    addOutsiders();
    return String.join("\n", lines);
  }

  /** Of a rank's operations: those that the wait names, else this call's own, else all. */
  private Stuck examine(BlockedThread thread) {
    Site site = Site.of(thread.stack(), isUsers);
    Optional<Wait> wait = ledger.waitOf(thread.thread());
    Stuck idle = new Stuck(thread, site, wait, List.of());
    if (idle.isInBarrier() || isOutside(thread)) {
      return idle;
    }
    List<Post> pending = ledger.pending(thread.rank());
    Optional<Post> latest = ledger.latest(thread.rank());
    Object label = wait.map(Wait::label).orElse(null);
    String place = site.toString();
    Predicate<Post> isHere =
        post -> post.thread == thread.thread() && post.site.toString().equals(place);
    List<Post> awaited =
        Stream.<Supplier<List<Post>>>of(
                () ->
                    pending.stream()
                        .filter(post -> label != null && label.equals(post.label))
                        .toList(),
                () -> pending.stream().filter(isHere).toList(),
                () ->
                    latest.filter(post -> post.verb == Verb.RECEIVE).filter(isHere).stream()
                        .toList(),
                () -> pending)
            .map(Supplier::get)
            .filter(posts -> !posts.isEmpty())
            .findFirst()
            .orElse(List.of());
    return new Stuck(thread, site, wait, awaited);
  }

  private HangReport states() {
    HangReport report = new HangReport(ranks);
    for (Stuck one : stuck) {
      report.addWaiter(
          one.rank(),
          stateOf(one),
          one.isInBarrier(),
          one.awaited.stream().map(post -> operationOf(post, post.partner())).toList());
    }
    for (int rank = 0; rank < ranks; rank++) {
      if (!stuckRanks.contains(rank)) {
        report.addState(rank, killed.contains(rank) ? "killed" : "ended");
      }
    }
    return report;
  }

  private static HangReport.Operation operationOf(Post post, int peer) {
    return new HangReport.Operation(
        post.rank, post.verb == Verb.RECEIVE, peer, post.envelope, post);
  }

  private static String stateOf(Stuck one) {
    String at = " at " + one.site;
    String call = one.site.call();
    if (one.isInBarrier()) {
      return one.waiting.map(Wait::label).orElse(call) + at;
    }
    if (one.awaited.isEmpty()) {
      return one.waiting
          .map(
              wait -> wait.label() != null ? wait.name() + at : call + at + ", with nothing posted")
          .orElse(call + at + ", waiting for " + one.thread.waitingFor());
    }
    List<String> awaited = one.awaited.stream().map(Post::toString).distinct().toList();
    if (awaited.size() == 1 && awaited.getFirst().endsWith(at)) {
      return awaited.getFirst();
    }
    return call + at + HangReport.listOf(awaited);
  }

  private void addOutsiders() {
    stuck.stream()
        .map(Stuck::thread)
        .filter(StallReport::isOutside)
        .limit(MAX_STACKS)
        .forEach(
            thread -> {
              lines.add("Rank " + thread.rank() + " is blocked outside the library:");
              Stacks.trimmed(thread.stack(), isUsers)
                  .forEach(frame -> lines.add("\tat " + Site.textOf(frame)));
            });
  }

  private static boolean isOutside(BlockedThread thread) {
    return thread.waitingFor().contains("outside the library");
  }
}
