package io.jfabric.testkit.check;

import io.jfabric.sim.SimulationException;
import org.jspecify.annotations.Nullable;

/**
 * Why a run failed.
 *
 * @param report for people to read
 * @param cause what a rank threw, with that rank's own stack
 * @param signature what stays the same when one bug strikes under another schedule
 */
public record Failure(String report, @Nullable Throwable cause, String signature) {
  boolean isLike(Failure other) {
    return signature.equals(other.signature);
  }

  /**
   * Where the threads of a deadlock stand depends on the schedule, as on whether sends are
   * buffered.
   */
  boolean isLikeButForItsLines(Failure other) {
    return isLike(other) || (isDeadlock() && other.isDeadlock());
  }

  private boolean isDeadlock() {
    return signature.startsWith(SimulationException.Kind.DEADLOCK.toString());
  }

  Failure and(String remark) {
    return new Failure(report + "\n" + remark, cause, signature);
  }
}
