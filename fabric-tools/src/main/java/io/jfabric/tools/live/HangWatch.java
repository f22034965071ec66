package io.jfabric.tools.live;

import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.internal.Quantities;
import io.jfabric.log.Loggers;
import io.jfabric.tools.hang.RankState;
import io.jfabric.tools.hang.Survey;
import io.jfabric.tools.watch.Words;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.slf4j.Logger;

/**
 * The coordinator's side of a stall: it surveys the ranks, reports, and ends a certain deadlock.
 */
final class HangWatch {
  private static final Logger LOG = Loggers.of(HangWatch.class);
  private static final long CONFIRM_MILLIS = 300;
  private static final long FIRST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final String DEADLOCK =
      "deadlock: every thread that could send waits, and nothing is on its way.";

  private final Job job;
  private final boolean aborts;
  private final Peers peers;
  private final Tasks tasks;
  private final Console console;
  private final Consumer<String> abort;
  private final Semaphore stalls = new Semaphore(0);
  private volatile long quietNanos;
  private boolean started;
  private boolean foundDeadlock;

  /** The action ends the job, and is given the report that has been printed. */
  HangWatch(
      Job job, boolean aborts, Peers peers, Tasks tasks, Console console, Consumer<String> abort) {
    this.job = job;
    this.aborts = aborts;
    this.peers = peers;
    this.tasks = tasks;
    this.console = console;
    this.abort = abort;
  }

  /** Some rank has a wait that has made no progress for this long. Returns at once. */
  synchronized boolean stalled(long nanos) {
    quietNanos = nanos;
    stalls.release();
    if (!started) {
      started = true;
      tasks.start(this::watch);
    }
    return true;
  }

  /** Looks for a certain deadlock whenever this rank has waited a little, and says nothing else. */
  void probe(BooleanSupplier waits) throws InterruptedException {
    long pauseNanos = FIRST_PAUSE_NANOS;
    while (true) {
      TimeUnit.NANOSECONDS.sleep(pauseNanos);
      if (!waits.getAsBoolean()) {
        pauseNanos = FIRST_PAUSE_NANOS;
      } else if (endsDeadlock(survey())) {
        return;
      } else {
        pauseNanos = Math.min(pauseNanos + FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
      }
    }
  }

  String status() {
    Survey survey = survey();
    return report(
        survey.doubt().isEmpty() && isConfirmed(survey)
            ? DEADLOCK
            : "The job's " + Words.count(job.size(), "rank") + ", at this moment:",
        survey);
  }

  /** Reports at most once in a stall's time, and looks again while any wait lasts. */
  private void watch() throws InterruptedException {
    String reported = "";
    long reportedNanos = 0;
    long pauseNanos = Long.MAX_VALUE;
    while (true) {
      boolean told = stalls.tryAcquire(pauseNanos, TimeUnit.NANOSECONDS);
      stalls.drainPermits();
      Survey survey = survey();
      if (endsDeadlock(survey)) {
        return;
      }
      boolean stalled = survey.longestWaitNanos() >= quietNanos;
      String states = String.join("\n", survey.lines());
      boolean due =
          reported.isEmpty()
              || System.nanoTime() - reportedNanos >= Math.max(quietNanos, LONGEST_PAUSE_NANOS);
      if (told && stalled && due && !states.equals(reported)) {
        reported = states;
        reportedNanos = System.nanoTime();
        LOG.warn(
            "No progress for {}{} while waiting for {}; still waiting, since {}. {} sets when this is said.\n{}",
            Quantities.formatNanos(quietNanos),
            Console.where(job),
            survey.longestWait(),
            survey.doubt().orElse("ranks still move"),
            Setting.STALL_WARNING,
            states);
      }
      pauseNanos =
          !stalled
              ? Long.MAX_VALUE
              : told ? FIRST_PAUSE_NANOS : Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
    }
  }

  /** Returns whether the deadlock is certain, and has been reported. */
  private boolean endsDeadlock(Survey survey) {
    if (survey.doubt().isPresent() || !isConfirmed(survey)) {
      return false;
    }
    synchronized (this) {
      if (foundDeadlock) {
        return true;
      }
      foundDeadlock = true;
    }
    String report = report(DEADLOCK, survey);
    console.print(
        "fabric: "
            + report
            + (aborts
                ? "\nTo keep such a job for a debugger, set "
                    + Setting.DEADLOCK_ABORT
                    + " to false."
                : ""));
    if (aborts) {
      abort.accept(report);
    }
    return true;
  }

  /** The pause gives a thread that has just been woken the chance to show it. */
  private boolean isConfirmed(Survey first) {
    try {
      TimeUnit.MILLISECONDS.sleep(CONFIRM_MILLIS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
    Survey second = survey();
    return second.doubt().isEmpty() && second.repeats(first);
  }

  private static String report(String headline, Survey survey) {
    return headline + "\n" + String.join("\n", survey.lines());
  }

  private Survey survey() {
    Request request =
        new Request(Request.Kind.INSPECT, job.rank(), ThreadLocalRandom.current().nextLong(), "");
    Queue<RankState> states = new ConcurrentLinkedQueue<>();
    tasks.forEach(
        IntStream.range(0, job.size()).boxed().toList(),
        rank -> states.add((RankState) peers.call(rank, request)),
        Tasks.patienceNanos(job));
    return new Survey(job.size(), List.copyOf(states));
  }
}
