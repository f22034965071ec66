package mpi;

import io.jfabric.mpi.comm.MpiError;
import java.util.Objects;

/** An error that a call returns, as opposed to one that aborts the job. Any thread may read it. */
public final class MPIException extends Exception {
  private static final long serialVersionUID = 1;

  /** A call that may fail. */
  interface Call<T> {
    T run() throws MPIException;
  }

  private final int errorClass;

  /** Creates an error of class {@link MPI#ERR_OTHER} with a message. */
  public MPIException(String message) {
    super(message, null);
    errorClass = MPI.ERR_OTHER;
  }

  /** Creates an error of class {@link MPI#ERR_OTHER} with a cause. */
  public MPIException(Throwable cause) {
    // The engine's errors come this way too, and become the exception rather than its cause.
    super(
        cause instanceof MpiError ? cause.getMessage() : Objects.toString(cause, null),
        cause instanceof MpiError ? cause.getCause() : cause);
    errorClass = cause instanceof MpiError error ? error.getErrorClass() : MPI.ERR_OTHER;
  }

  /** Returns the error code, which equals {@link #getErrorClass()}: there are no finer codes. */
  public int getErrorCode() {
    return errorClass;
  }

  /** Returns the error class, such as {@link MPI#ERR_TRUNCATE} ({@code MPI_Error_class}). */
  public int getErrorClass() {
    return errorClass;
  }

  static <T> T unchecked(Call<T> call) {
    try {
      return call.run();
    } catch (MPIException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
