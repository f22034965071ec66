package io.jfabric.mpj;

import io.jfabric.mpi.comm.Binding;
import io.jfabric.mpi.comm.MpiError;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** Has the engine throw, send and receive as MPJ Express does. */
public final class MpjBinding implements Binding {
  public MpjBinding() {}

  @Override
  public Exception exceptionOf(MpiError error) {
    return new MPIException(error);
  }

  @Override
  public @Nullable MpiError errorOf(Exception exception) {
    return exception instanceof MPIException && exception.getCause() instanceof MpiError error
        ? error
        : null;
  }

  @Override
  public boolean stagesNonblockingCalls() {
    return true;
  }
}
