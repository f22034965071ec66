package io.jfabric.core.wire;

import io.jfabric.ErrorCode;
import io.jfabric.internal.CompletionEntry;

/** An error code with the clause that explains it. */
public record Failure(ErrorCode code, String reason) {
  public static final Failure CANCELLED = of(Status.CANCELLED, 0);
  public static final Failure BUFFER_CLOSED = of(Status.BUFFER_CLOSED, 0);

  public static Failure of(Status status, long detail) {
    return new Failure(status.code(), status.reason(detail));
  }

  /** Turns the entry into the error of an operation. */
  public void mark(CompletionEntry entry, Object operation) {
    entry.error = code;
    entry.errorMessage = "the " + operation + " failed: " + reason;
  }
}
