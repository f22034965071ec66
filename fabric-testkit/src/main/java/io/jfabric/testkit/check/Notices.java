package io.jfabric.testkit.check;

import io.jfabric.tools.watch.Site;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;

/**
 * Where a run's program has left the simulation's rules: a line for each way, and never a failure.
 */
final class Notices {
  private enum Kind {
    REPLAY,
    CLOCK,
    EXECUTOR
  }

  private final Predicate<StackTraceElement> isUsers;
  private final Map<Kind, String> lines = new ConcurrentSkipListMap<>();
  private volatile boolean readRealClock;
  private volatile String forfeit = "";

  Notices(Predicate<StackTraceElement> isUsers) {
    this.isUsers = isUsers;
  }

  void replayForfeited(String cause, List<StackTraceElement> stack) {
    forfeit = cause + ", at " + Site.of(stack, isUsers);
    lines.putIfAbsent(
        Kind.REPLAY,
        "this run does not replay, and its time is a rough guess: %s; the threads of Job.startThread and Job.join keep both"
            .formatted(forfeit));
  }

  String forfeit() {
    return forfeit;
  }

  boolean replays() {
    return !lines.containsKey(Kind.REPLAY);
  }

  void realClockRead() {
    if (!readRealClock) {
      readRealClock = true;
      lines.putIfAbsent(
          Kind.CLOCK,
          "the program reads this host's clock at %s, which does not show simulated time: give --virtual-clocks (in a test, virtualClocks = true), or use MPI.wtime or Job.nanoTime"
              .formatted(Site.of(new Throwable(), isUsers)));
    }
  }

  void workerLeftIdle(int rank, Thread worker) {
    lines.putIfAbsent(
        Kind.EXECUTOR,
        "rank %s left the idle thread \"%s\", which would keep a real rank alive: shut its executor down"
            .formatted(rank, worker.getName()));
  }

  List<String> lines() {
    return List.copyOf(lines.values());
  }
}
