package mpi;

import org.jspecify.annotations.Nullable;

/** An error that a call returns, as opposed to one that aborts the job. Any thread may read it. */
public final class MPIException extends Exception {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  /** An error of class {@link MPI#ERR_OTHER}. */
  public MPIException(String message) {
    this(MPI.ERR_OTHER, message, null);
  }

  /** An error of class {@link MPI#ERR_OTHER}. */
  public MPIException(Throwable cause) {
    super(cause);
    errorClass = MPI.ERR_OTHER;
  }

  MPIException(int errorClass, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.errorClass = errorClass;
  }

  /** The same as the class: there are no finer codes. */
  public int getErrorCode() {
    return errorClass;
  }

  /** One of the {@code MPI.ERR_} constants. */
  public int getErrorClass() {
    return errorClass;
  }
}
