package io.jfabric.core.future;

import static java.util.Objects.requireNonNull;

import java.util.function.BooleanSupplier;

/** The future of an operation. Whoever else completes it ends the operation first. */
final class OperationFuture<T> extends DomainFuture<T> {
  /** Ends the operation, or returns false if that has a result of its own. */
  private final BooleanSupplier abandon;

  OperationFuture(FutureWaits waits, BooleanSupplier abandon) {
    super(waits);
    this.abandon = abandon;
  }

  void succeed(T result) {
    super.complete(result);
  }

  void fail(Throwable cause) {
    super.completeExceptionally(cause);
  }

  @Override
  public boolean complete(T value) {
    return !isDone() && abandon.getAsBoolean() && super.complete(value);
  }

  @Override
  public boolean completeExceptionally(Throwable cause) {
    requireNonNull(cause, "cause");
    return !isDone() && abandon.getAsBoolean() && super.completeExceptionally(cause);
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return isDone() ? isCancelled() : abandon.getAsBoolean() && super.cancel(mayInterruptIfRunning);
  }
}
