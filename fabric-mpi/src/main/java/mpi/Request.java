package mpi;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.RequestState;
import org.jspecify.annotations.Nullable;

/**
 * A non-blocking operation. Completing it makes it null, or inactive if it is persistent; a null or
 * inactive request completes at once with an empty status.
 *
 * <p>For one thread at a time, within the level that {@link MPI#InitThread} provided. The
 * operation's buffers may be reused once a wait or a test has completed it.
 */
public class Request implements Freeable {
  private final RequestState state;

  Request(RequestState state) {
    this.state = state;
  }

  /** Makes the request null. Its operation, if any, carries on. */
  @Override
  public void free() throws MPIException {
    state.free();
  }

  /**
   * Asks to cancel a send or receive, which must still be completed; its status tells the outcome.
   */
  public final void cancel() throws MPIException {
    state.cancel();
  }

  public final boolean isNull() {
    return state.isNull();
  }

  /** Waits for the operation ({@code MPI_Wait}). */
  public final void waitFor() throws MPIException {
    state.waitFor();
  }

  /** Waits for the operation, and gives its status. */
  public final Status waitStatus() throws MPIException {
    return new Status(state.waitStatus());
  }

  /** Completes the request if its operation is over ({@code MPI_Test}). */
  public final boolean test() throws MPIException {
    return state.test();
  }

  /** Like {@link #test}, with the status for true and null for false. */
  public final @Nullable Status testStatus() throws MPIException {
    return Status.ofNullable(state.testStatus());
  }

  /** Like {@link #testStatus}, but leaves the request as it is ({@code MPI_Request_get_status}). */
  public final @Nullable Status getStatus() throws MPIException {
    return Status.ofNullable(state.getStatus());
  }

  /** Waits for one request, and gives its index; {@link MPI#UNDEFINED} if none is active. */
  public static int waitAny(Request[] requests) throws MPIException {
    return RequestState.waitAny(statesOf(requests));
  }

  /** Like {@link #waitAny}, with the index in the status. */
  public static Status waitAnyStatus(Request[] requests) throws MPIException {
    return new Status(RequestState.waitAnyStatus(statesOf(requests)));
  }

  /** Completes one request if it can, and gives its index; else {@link MPI#UNDEFINED}. */
  public static int testAny(Request[] requests) throws MPIException {
    return RequestState.testAny(statesOf(requests));
  }

  /** Like {@link #waitAnyStatus}, but null where that would wait. */
  public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
    return Status.ofNullable(RequestState.testAnyStatus(statesOf(requests)));
  }

  /** Waits for all the requests. If one has failed, the error is {@link MPI#ERR_IN_STATUS}. */
  public static void waitAll(Request[] requests) throws MPIException {
    RequestState.waitAll(statesOf(requests));
  }

  /** Like {@link #waitAll}, with a status for each. */
  public static Status[] waitAllStatus(Request[] requests) throws MPIException {
    return requireNonNull(Status.allOf(RequestState.waitAllStatus(statesOf(requests))));
  }

  /** Completes all the requests, or none. */
  public static boolean testAll(Request[] requests) throws MPIException {
    return RequestState.testAll(statesOf(requests));
  }

  /** Like {@link #waitAllStatus}, but null where that would wait. */
  public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
    return Status.allOf(RequestState.testAllStatus(statesOf(requests)));
  }

  /**
   * Waits for at least one request, and gives the indices of those completed; null if none is
   * active.
   */
  public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
    return RequestState.waitSome(statesOf(requests));
  }

  /** Like {@link #waitSome}, with the indices in the statuses. */
  public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
    return Status.allOf(RequestState.waitSomeStatus(statesOf(requests)));
  }

  /** Like {@link #waitSome}, but empty where that would wait. */
  public static int @Nullable [] testSome(Request[] requests) throws MPIException {
    return RequestState.testSome(statesOf(requests));
  }

  /** Like {@link #testSome}, with the indices in the statuses. */
  public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
    return Status.allOf(RequestState.testSomeStatus(statesOf(requests)));
  }

  private static RequestState[] statesOf(Request[] requests) {
    RequestState[] states = new RequestState[Errors.required(requests, "requests").length];
    for (int i = 0; i < states.length; i++) {
      states[i] = (requests[i] == null ? MPI.REQUEST_NULL : requests[i]).state;
    }
    return states;
  }
}
