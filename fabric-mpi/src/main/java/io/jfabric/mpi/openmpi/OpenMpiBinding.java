package io.jfabric.mpi.openmpi;

import io.jfabric.mpi.comm.Binding;
import io.jfabric.mpi.comm.MpiError;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** Gives the engine the exceptions of Open MPI's bindings. */
public final class OpenMpiBinding implements Binding {
  public OpenMpiBinding() {}

  @Override
  public Exception exceptionOf(MpiError error) {
    return new MPIException(error);
  }

  @Override
  public @Nullable MpiError errorOf(Exception exception) {
    return exception instanceof MPIException error
        ? new MpiError(error.getErrorClass(), error.getMessage(), error.getCause())
        : null;
  }
}
