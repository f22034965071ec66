package io.jfabric.run;

import io.jfabric.launch.pmi.Failure;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** How a job ended. Immutable. */
public final class JobResult {
  private final @Nullable Failure failure;

  JobResult(@Nullable Failure failure) {
    this.failure = failure;
  }

  /** Whether every rank ended well. */
  public boolean succeeded() {
    return failure == null;
  }

  /** 0, or the code from 1 to 255 with which the first rank to fail exited or aborted. */
  public int exitCode() {
    return failure == null ? 0 : failure.status();
  }

  /**
   * The first rank to fail. Empty if none did, also when the job failed because a host was lost.
   */
  public OptionalInt failedRank() {
    return failure == null || failure.rank() == Failure.NO_RANK
        ? OptionalInt.empty()
        : OptionalInt.of(failure.rank());
  }

  /** Why the job failed, for people to read. Empty if it succeeded. */
  public Optional<String> cause() {
    return Optional.ofNullable(failure)
        .map(first -> first.summary() + (first.reason() == null ? "" : ": " + first.reason()));
  }

  @Override
  public String toString() {
    return cause().map(cause -> "the job failed: " + cause).orElse("the job succeeded");
  }
}
