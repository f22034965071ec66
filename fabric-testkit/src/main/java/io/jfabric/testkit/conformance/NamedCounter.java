package io.jfabric.testkit.conformance;

import io.jfabric.Counter;
import io.jfabric.Job;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A counter, and the latest blocking wait on it. */
final class NamedCounter extends Named.Part {
  final Counter counter;
  private @Nullable Thread waiter;
  private volatile boolean waiterRuns;
  private volatile @Nullable Result waitResult;

  NamedCounter(String name, Named.Owner owner, Counter counter) {
    super(name, owner, counter::close);
    this.counter = counter;
  }

  void startWait(Job job, long threshold, Duration timeout) {
    if (waiter != null && waitResult == null) {
      throw Stop.malformed("the last wait on '" + this + "' has not ended");
    }
    waiterRuns = false;
    waitResult = null;
    waiter = job.startThread("wait " + this, () -> waitResult = await(threshold, timeout));
  }

  private Result await(long threshold, Duration timeout) {
    waiterRuns = true;
    try {
      return switch (counter.await(threshold, timeout)) {
        case REACHED -> Result.OK;
        case FAILED -> Result.ERROR_AVAILABLE;
        case TIMED_OUT -> Result.error("ETIMEDOUT");
      };
    } catch (InterruptedException _) {
      return Result.error("EINTR");
    } catch (RuntimeException e) {
      return Result.ofRefusal(e).orElse(new Result(0, "EOTHER", e.toString()));
    }
  }

  boolean waiterRuns() {
    return waiterRuns;
  }

  /** Empty while the wait is blocked. */
  Optional<Result> waitResult() {
    if (waiter == null) {
      throw Stop.malformed("nothing has waited on '" + this + "'");
    }
    return Optional.ofNullable(waitResult);
  }

  /** Closing the counter ends its wait. */
  void joinWaiter(Job job) throws InterruptedException {
    if (waiter != null && !isOpen()) {
      job.join(waiter);
    }
  }
}
