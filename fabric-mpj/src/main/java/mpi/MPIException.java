package mpi;

import io.jfabric.mpi.comm.MpiError;
import java.util.Objects;

/** An error of a call. Any thread may read it. */
public class MPIException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MPIException() {}

  public MPIException(String message) {
    super(message);
  }

  public MPIException(Throwable cause) {
    super(cause instanceof MpiError ? cause.getMessage() : Objects.toString(cause, null), cause);
  }
}
