package io.jfabric.mpi.comm;

import io.jfabric.mpi.engine.Failure;
import org.jspecify.annotations.Nullable;

/**
 * An error in the engine's terms. It is never thrown itself, and is checked so that the compiler
 * sees to that: {@link ErrorScope#raise} throws the API's exception for it.
 */
public final class MpiError extends Exception {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  /** The failure of a task that this stands for, if it does. */
  transient @Nullable Failure failure;

  public MpiError(int errorClass, @Nullable String message, @Nullable Throwable cause) {
    super(message, cause, true, false);
    this.errorClass = errorClass;
  }

  /** One of {@link ErrorClass}. */
  public int getErrorClass() {
    return errorClass;
  }

  MpiError causedBy(Throwable cause) {
    return new MpiError(errorClass, getMessage(), cause);
  }
}
