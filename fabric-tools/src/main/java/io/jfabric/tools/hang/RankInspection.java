package io.jfabric.tools.hang;

import io.jfabric.Domain;
import io.jfabric.Layer;
import io.jfabric.core.observe.Inspectable;
import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.live.LiveRank;
import io.jfabric.tools.hang.RankState.Item;
import io.jfabric.tools.watch.Site;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the state of a real rank from another thread, while the rank goes on. */
public final class RankInspection {
  private static final int ATTEMPTS = 20;
  private static final long ATTEMPT_PAUSE_NANOS = 2_000_000;
  private static final long LONG_WAIT_NANOS = 500_000_000;
  private static final int MAX_WAITS_SHOWN = 16;
  private static final int MAX_OTHERS_SHOWN = 4;

  private final LiveRank live;
  private final RankState state;
  private final Function<OperationView, @Nullable String> sites;
  private final Set<Thread> inLibrary = new HashSet<>();
  private final @Nullable Thread inBarrier;
  private List<Item> pending = List.of();

  private RankInspection(int rank, LiveRank live, Function<OperationView, @Nullable String> sites) {
    this.live = live;
    this.sites = sites;
    state = new RankState(rank);
    inBarrier = live.inBarrier;
  }

  /**
   * Takes the state.
   *
   * @param survey a number that all ranks are given for one survey
   * @param sites the line that posted an operation, if that is known
   * @param sends the latest sends, if they are known
   */
  public static RankState of(
      int rank,
      LiveRank live,
      long survey,
      Function<OperationView, @Nullable String> sites,
      List<Item> sends) {
    RankInspection inspection = new RankInspection(rank, live, sites);
    inspection.state.sends.addAll(sends);
    inspection.addWaits();
    inspection.addThreads(ThreadCensus.of(survey));
    return inspection.state;
  }

  private void addWaits() {
    List<Domain> domains = live.domains();
    for (Domain each : domains) {
      Inspectable domain = (Inspectable) each;
      DomainState shown = inspect(domain);
      if (shown == null) {
        state.doubt("is busy in the library, or lets no other thread look");
        continue;
      }
      add(shown);
      Layer layer = domain.layer();
      state.excludesOtherThreads =
          domains.size() == 1
              && !shown.waits.isEmpty()
              && !domain.isThreadSafe()
              && layer != null
              && layer.isConfinedToJob();
    }
    if (inBarrier != null) {
      state.inBarrier = true;
      noteAge(live.barrierSinceNanos);
      if (inLibrary.add(inBarrier)) {
        show(inBarrier, null, List.of());
      }
    }
    // Read last, so that a rank which has moved on to the next barrier is not taken to hold it up.
    state.barriersEntered = live.barriersEntered;
    state.note(state.barriersEntered);
    if (inLibrary.stream().allMatch(thread -> thread.getName().equals("jfabric-progress"))) {
      state.doubt = "is not waiting in the library";
    }
  }

  /** A sleeping thread wakes now and then, and a busy one is mostly in a call. */
  private @Nullable DomainState inspect(Inspectable domain) {
    DomainState best = null;
    for (int attempt = 0; attempt < ATTEMPTS && (best == null || !best.asleep); attempt++) {
      if (attempt > 0) {
        LockSupport.parkNanos(ATTEMPT_PAUSE_NANOS);
      }
      DomainState shown = new DomainState(domain.layer(), sites);
      best = domain.inspect(shown) ? shown : best;
    }
    return best;
  }

  private void add(DomainState domain) {
    state.endpoints.addAll(domain.endpoints);
    state.links.addAll(domain.links.values());
    state.unexpected.addAll(domain.unexpected);
    state.limits.addAll(domain.limits);
    domain.pending.stream().filter(item -> !item.receives()).forEach(state.sends::add);
    state.fingerprint += domain.fingerprint;
    pending = domain.pending.isEmpty() ? pending : domain.pending;
    if (!domain.asleep) {
      state.doubt("is busy in the library");
    }
    if (domain.doubt != null) {
      state.doubt(domain.doubt);
    }
    for (DomainState.Wait wait : domain.waits) {
      // The barrier's limit only brings a warning.
      if (wait.timed() && wait.thread() != inBarrier) {
        state.doubt("waits with a time limit");
      }
      if (inLibrary.add(wait.thread()) && !wait.thread().getName().equals("jfabric-progress")) {
        noteAge(wait.sinceNanos());
        show(wait.thread(), wait.name(), wait.own().isEmpty() ? domain.pending : wait.own());
      }
    }
  }

  private void noteAge(long sinceNanos) {
    state.longestWaitNanos = Math.max(state.longestWaitNanos, System.nanoTime() - sinceNanos);
  }

  private void show(Thread thread, @Nullable String label, List<Item> awaited) {
    if (state.waiting.size() < MAX_WAITS_SHOWN) {
      Site site = Site.of(List.of(thread.getStackTrace()), Site::isUsersOnRealRank);
      boolean barrier = thread == inBarrier;
      state.waiting.add(
          new RankState.Waiting(
              site.call(),
              site.toString(),
              label,
              barrier,
              barrier ? List.of() : List.copyOf(awaited)));
    }
  }

  private void addThreads(ThreadCensus census) {
    for (ThreadCensus.Entry entry : census.entries) {
      Thread thread = entry.thread();
      boolean own = live.threads == null || live.threads.parentOf(thread.getThreadGroup());
      if (inLibrary.contains(thread) || (!own && isOfSibling(thread))) {
        continue;
      }
      state.threadsFingerprint += (thread.threadId() << 32) + entry.wakeUps();
      if (!entry.parked() && state.activeThread == null) {
        state.activeThread = "has the thread \"" + thread.getName() + "\", which may yet act";
      }
      if (own
          && state.running.size() < MAX_OTHERS_SHOWN
          && entry.stack().stream().anyMatch(Site::isUsersOnRealRank)) {
        state.running.add(describe(entry));
      }
    }
  }

  private boolean isOfSibling(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    return live.siblings.stream()
        .anyMatch(rank -> rank.threads != null && rank.threads.parentOf(group));
  }

  private String describe(ThreadCensus.Entry entry) {
    List<StackTraceElement> stack = entry.stack();
    Site site = Site.of(stack, Site::isUsersOnRealRank);
    List<StackTraceElement> called =
        stack.stream().takeWhile(frame -> !Site.isUsersOnRealRank(frame)).toList();
    Thread thread = entry.thread();
    String who =
        thread.getName().matches("main|rank-\\d+")
            ? ""
            : "its thread \"" + thread.getName() + "\" is ";
    boolean runs = thread.getState() == Thread.State.RUNNABLE;
    if (runs && called.stream().anyMatch(Site::isLibrarys)) {
      return who
          + "in "
          + site.call()
          + " at "
          + site
          + HangReport.listOf(pending.stream().map(Item::text).distinct().toList());
    }
    return runs && (called.isEmpty() || !called.getFirst().isNativeMethod())
        ? who + "computing outside the library at " + site
        : who + "outside the library, in " + site.call() + " at " + site;
  }

  /** Whether a thread has been in one wait of the library for a good part of a second. */
  public static boolean hasLongWait(LiveRank live) {
    RankInspection inspection = new RankInspection(0, live, _ -> null);
    inspection.addWaits();
    return inspection.state.longestWaitNanos > LONG_WAIT_NANOS;
  }
}
