package mpi;

import io.jfabric.mpi.comm.MpiError;
import java.util.Objects;

/** An error of a call. Any thread may read it. */
public class MPIException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Creates an error with no message. */
  public MPIException() {}

  /** Creates an error with a message. */
  public MPIException(String message) {
    super(message);
  }

  /** Creates an error with a cause, from which it takes its message. */
  public MPIException(Throwable cause) {
    super(cause instanceof MpiError ? cause.getMessage() : Objects.toString(cause, null), cause);
  }
}
