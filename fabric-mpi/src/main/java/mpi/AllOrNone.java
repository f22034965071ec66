package mpi;

import io.jfabric.mpi.collective.ErrorAgreement;
import io.jfabric.mpi.collective.ErrorAgreement.RankError;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Makes one rank's error in a collective constructor the error of all, so that none waits on. */
final class AllOrNone {
  /** A rank's own part of a collective call. */
  interface Check {
    void run() throws MPIException;
  }

  private AllOrNone() {}

  /** Runs each rank's own part, and gives its result if the part has succeeded on all ranks. */
  static <T> T call(Communicator on, String call, Errors.Call<T> part) throws MPIException {
    T result;
    try {
      result = part.run();
    } catch (MPIException own) {
      firstError(on, call, own);
      throw own;
    }
    raise(on, call, null);
    return result;
  }

  /** {@link #call} without a result. */
  static void check(Communicator on, String call, Check part) throws MPIException {
    raise(on, call, errorOf(part));
  }

  static @Nullable MPIException errorOf(Check part) {
    try {
      part.run();
      return null;
    } catch (MPIException error) {
      return error;
    }
  }

  /** Raises this rank's own error, or else the first of the other ranks', if there is one. */
  static void raise(Communicator on, String call, @Nullable MPIException own) throws MPIException {
    MPIException error = firstError(on, call, own);
    if (error != null) {
      throw on.handle(error);
    }
  }

  /** What {@link #raise} raises. */
  static @Nullable MPIException firstError(Communicator on, String call, @Nullable MPIException own)
      throws MPIException {
    AtomicReference<@Nullable RankError> found = new AtomicReference<>();
    Collective c = on.collective(call);
    ErrorAgreement.add(
        c.among(on.everybody),
        own == null
            ? null
            : new RankError(on.everybody.me(), own.getErrorClass(), Errors.reasonOf(own)),
        found::set);
    c.run();
    RankError first = found.get();
    if (own != null || first == null) {
      return own;
    }
    String where = call + " failed on rank " + first.rank() + " of " + on;
    return Errors.make(first.code(), where + ": " + first.message(), null);
  }
}
