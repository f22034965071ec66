package mpi;

import io.jfabric.mpi.comm.ErrorPolicy;

/** What an error does: {@link MPI#ERRORS_RETURN} or {@link MPI#ERRORS_ARE_FATAL}. */
public class Errhandler {
  final ErrorPolicy policy;

  Errhandler(ErrorPolicy policy) {
    this.policy = policy;
  }
}
