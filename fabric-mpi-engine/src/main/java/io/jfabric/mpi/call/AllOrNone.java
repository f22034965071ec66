package io.jfabric.mpi.call;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.collective.ErrorAgreement;
import io.jfabric.mpi.collective.ErrorAgreement.RankError;
import io.jfabric.mpi.comm.Collective;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.MpiError;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes one rank's error in a collective constructor the error of all, so that none waits on. */
public final class AllOrNone {

  private AllOrNone() {}

  /** Runs each rank's own part, and gives its result if the part has succeeded on all ranks. */
  public static <T> T call(Communicator on, String call, Supplier<T> part) {
    AtomicReference<@Nullable T> result = new AtomicReference<>();
    check(on, call, () -> result.set(part.get()));
    return requireNonNull(result.get());
  }

  /** {@link #call} without a result. */
  public static void check(Communicator on, String call, Runnable part) {
    raise(on, call, Errors.errorOf(part));
  }

  /** Raises this rank's own error, or else the first of the other ranks', if there is one. */
  static void raise(Communicator on, String call, @Nullable MpiError own) {
    MpiError error = firstError(on, call, own);
    if (error != null) {
      throw on.raise(error);
    }
  }

  /** What {@link #raise} raises. */
  static @Nullable MpiError firstError(Communicator on, String call, @Nullable MpiError own) {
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
