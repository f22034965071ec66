package io.jfabric.core;

import io.jfabric.ErrorCode;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.CompletionEntry;

/** An error code with the clause that explains it. */
record Failure(ErrorCode code, String reason) {
  static final Failure CANCELLED = of(Status.CANCELLED, 0);
  static final Failure BUFFER_CLOSED = of(Status.BUFFER_CLOSED, 0);

  static Failure of(Status status, long detail) {
    return new Failure(status.code(), status.reason(detail));
  }

  /** Turns the entry into the error of an operation. */
  void mark(CompletionEntry entry, Object operation) {
    entry.error = code;
    entry.errorMessage = "the " + operation + " failed: " + reason;
  }
}
