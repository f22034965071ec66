package io.jfabric.testkit.conformance;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Event;
import io.jfabric.Job;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Drives progress, by the job's clock. Nothing else in the runner does. */
final class Rounds {
  static final String PATIENCE = "5 s";

  private static final long PATIENCE_NANOS = 5_000_000_000L;
  private static final long SETTLE_NANOS = 100_000_000;
  private static final int SETTLE_ROUNDS = 100;
  private static final int QUIET_ROUNDS = 10;
  private static final long LEAST_PAUSE_NANOS = 500;
  private static final long MOST_PAUSE_NANOS = 1_000_000;

  private final Job job;
  private final List<SharedDomain> domains;
  private final List<Named.Resource> resources;
  private final Pending pending;
  private final Completion entry = Completion.create();
  private long pauseNanos;
  private int idleRounds;

  /** The two lists grow as the scenario runs. */
  Rounds(Job job, List<SharedDomain> domains, List<Named.Resource> resources, Pending pending) {
    this.job = job;
    this.domains = domains;
    this.resources = resources;
    this.pending = pending;
  }

  /** Runs rounds until the condition holds; false if the time runs out first. */
  boolean await(BooleanSupplier condition) throws InterruptedException {
    long start = job.nanoTime();
    wakeUp();
    while (!condition.getAsBoolean()) {
      if (job.nanoTime() - start > PATIENCE_NANOS) {
        return false;
      }
      round();
    }
    return true;
  }

  /** Goes on past the least rounds and time while work is being done, as on a busy host. */
  void settle() throws InterruptedException {
    long start = job.nanoTime();
    wakeUp();
    for (int round = 0; round < SETTLE_ROUNDS || job.nanoTime() - start < SETTLE_NANOS; round++) {
      round();
    }
    while (idleRounds < QUIET_ROUNDS && job.nanoTime() - start < PATIENCE_NANOS) {
      round();
    }
  }

  private void wakeUp() {
    pauseNanos = LEAST_PAUSE_NANOS;
    idleRounds = 0;
  }

  private void round() throws InterruptedException {
    if (driveAndDrain()) {
      wakeUp();
    } else {
      idleRounds++;
      job.sleep(Duration.ofNanos(pauseNanos));
      pauseNanos = Math.min(2 * pauseNanos, MOST_PAUSE_NANOS);
    }
  }

  private boolean driveAndDrain() {
    int before = pending.size();
    boolean worked = false;
    try {
      for (SharedDomain domain : domains) {
        worked |= domain.progress() > 0;
      }
      for (Named.Resource resource : resources) {
        if (resource.isOpen()
            && resource instanceof Named.Completions completions
            && completions.drained) {
          drain(completions);
        } else if (resource.isOpen() && resource instanceof Named.Events events) {
          drain(events);
        }
      }
    } catch (RuntimeException e) {
      // Otherwise it would pass for the result of the line that is waiting.
      throw Result.ofRefusal(e).isPresent() ? Stop.failed("progress threw " + e) : e;
    }
    return worked || pending.size() > before;
  }

  private void drain(Named.Completions completions) {
    CompletionQueue.Result result;
    while ((result = completions.queue.read(entry)) != CompletionQueue.Result.EMPTY) {
      if (result == CompletionQueue.Result.ERROR_AVAILABLE
          && completions.queue.readError(entry) == null) {
        throw Stop.failed(completions + " announced an error entry and then had none");
      }
      pending.add(completions, entry);
    }
  }

  private void drain(Named.Events events) {
    for (Optional<Event> event = events.queue.read();
        event.isPresent();
        event = events.queue.read()) {
      pending.add(events, event.get());
    }
  }
}
