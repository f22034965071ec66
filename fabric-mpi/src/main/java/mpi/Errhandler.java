package mpi;

import io.jfabric.mpi.comm.ErrorPolicy;
import org.jspecify.annotations.Nullable;

/** What an error does: one of the {@code MPI.ERRORS_} constants. Any thread may read it. */
public final class Errhandler {
  private final String name;
  private final ErrorPolicy policy;

  Errhandler(String name, ErrorPolicy policy) {
    this.name = name;
    this.policy = policy;
  }

  static Errhandler of(ErrorPolicy policy) {
    return switch (policy) {
      case FATAL -> MPI.ERRORS_ARE_FATAL;
      case ABORT -> MPI.ERRORS_ABORT;
      case RETURN -> MPI.ERRORS_RETURN;
    };
  }

  static @Nullable ErrorPolicy policyOf(@Nullable Errhandler handler) {
    return handler == null ? null : handler.policy;
  }

  @Override
  public String toString() {
    return name;
  }
}
