package io.jfabric.testkit.check;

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

  Failure and(String remark) {
    return new Failure(report + "\n" + remark, cause, signature);
  }
}
