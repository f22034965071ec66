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

  /**
   * Makes this request null without waiting ({@code MPI_Request_free}). Its operation, if any,
   * carries on.
   */
  @Override
  public void free() throws MPIException {
    state.free();
  }

  /**
   * Asks to cancel this send or receive ({@code MPI_Cancel}). The request must still be completed,
   * and {@link Status#isCancelled} then tells the outcome.
   *
   * @throws MPIException with {@link MPI#ERR_REQUEST} if the request is null, or its operation is
   *     of a kind that cannot be cancelled, such as a collective
   */
  public final void cancel() throws MPIException {
    state.cancel();
  }

  /** Tells whether this is {@code MPI_REQUEST_NULL}: freed, or completed and not persistent. */
  public final boolean isNull() {
    return state.isNull();
  }

  /**
   * Waits for the operation, and completes this request ({@code MPI_Wait}).
   *
   * @throws MPIException if the operation has failed
   */
  public final void waitFor() throws MPIException {
    state.waitFor();
  }

  /**
   * Waits for the operation, completes this request and returns its status ({@code MPI_Wait}).
   *
   * @throws MPIException if the operation has failed
   */
  public final Status waitStatus() throws MPIException {
    return new Status(state.waitStatus());
  }

  /**
   * Completes this request if its operation has ended, without waiting ({@code MPI_Test}).
   *
   * @return false while the operation is pending
   */
  public final boolean test() throws MPIException {
    return state.test();
  }

  /**
   * Completes this request if its operation has ended, without waiting ({@code MPI_Test}).
   *
   * @return the status, or null while the operation is pending
   */
  public final @Nullable Status testStatus() throws MPIException {
    return Status.ofNullable(state.testStatus());
  }

  /**
   * Tells whether the operation has ended, and leaves this request as it is ({@code
   * MPI_Request_get_status}).
   *
   * @return the status, or null while the operation is pending
   */
  public final @Nullable Status getStatus() throws MPIException {
    return Status.ofNullable(state.getStatus());
  }

  /**
   * Waits for any one of the requests, and completes it ({@code MPI_Waitany}).
   *
   * @return its index, or {@link MPI#UNDEFINED} if none is active
   */
  public static int waitAny(Request[] requests) throws MPIException {
    return RequestState.waitAny(statesOf(requests));
  }

  /**
   * Waits for any one of the requests, and completes it ({@code MPI_Waitany}).
   *
   * @return its status, whose {@link Status#getIndex index} is {@link MPI#UNDEFINED} if none is
   *     active
   */
  public static Status waitAnyStatus(Request[] requests) throws MPIException {
    return new Status(RequestState.waitAnyStatus(statesOf(requests)));
  }

  /**
   * Completes one request whose operation has ended, without waiting ({@code MPI_Testany}).
   *
   * @return its index, or {@link MPI#UNDEFINED} if none has ended or none is active
   */
  public static int testAny(Request[] requests) throws MPIException {
    return RequestState.testAny(statesOf(requests));
  }

  /**
   * Completes one request whose operation has ended, without waiting ({@code MPI_Testany}).
   *
   * @return its status, whose {@link Status#getIndex index} is {@link MPI#UNDEFINED} if none is
   *     active; null if all the active ones are pending
   */
  public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
    return Status.ofNullable(RequestState.testAnyStatus(statesOf(requests)));
  }

  /**
   * Waits for all the requests, and completes them ({@code MPI_Waitall}). Null and inactive
   * requests are skipped.
   *
   * @throws MPIException with {@link MPI#ERR_IN_STATUS} if an operation has failed; the cause has
   *     that operation's own class
   */
  public static void waitAll(Request[] requests) throws MPIException {
    RequestState.waitAll(statesOf(requests));
  }

  /**
   * Waits for all the requests, and completes them ({@code MPI_Waitall}).
   *
   * @return a status for each request, in the array's order
   * @throws MPIException with {@link MPI#ERR_IN_STATUS} if an operation has failed; the cause has
   *     that operation's own class
   */
  public static Status[] waitAllStatus(Request[] requests) throws MPIException {
    return requireNonNull(Status.allOf(RequestState.waitAllStatus(statesOf(requests))));
  }

  /**
   * Completes all the requests if all their operations have ended, without waiting ({@code
   * MPI_Testall}).
   *
   * @return false if any is pending; none is then completed
   * @throws MPIException with {@link MPI#ERR_IN_STATUS} if an operation has failed; the cause has
   *     that operation's own class
   */
  public static boolean testAll(Request[] requests) throws MPIException {
    return RequestState.testAll(statesOf(requests));
  }

  /**
   * Completes all the requests if all their operations have ended, without waiting ({@code
   * MPI_Testall}).
   *
   * @return a status for each request, or null if any is pending; none is then completed
   * @throws MPIException with {@link MPI#ERR_IN_STATUS} if an operation has failed; the cause has
   *     that operation's own class
   */
  public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
    return Status.allOf(RequestState.testAllStatus(statesOf(requests)));
  }

  /**
   * Waits for at least one request, and completes all whose operations have ended ({@code
   * MPI_Waitsome}).
   *
   * @return their indices, or null if none is active
   * @throws MPIException with {@link MPI#ERR_IN_STATUS} if an operation has failed; the cause has
   *     that operation's own class
   */
  public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
    return RequestState.waitSome(statesOf(requests));
  }

  /**
   * Waits for at least one request, and completes all whose operations have ended ({@code
   * MPI_Waitsome}).
   *
   * @return their statuses, each with its {@link Status#getIndex index}, or null if none is active
   * @throws MPIException with {@link MPI#ERR_IN_STATUS} if an operation has failed; the cause has
   *     that operation's own class
   */
  public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
    return Status.allOf(RequestState.waitSomeStatus(statesOf(requests)));
  }

  /**
   * Completes the requests whose operations have ended, without waiting ({@code MPI_Testsome}).
   *
   * @return their indices, which may be none, or null if no request is active
   * @throws MPIException with {@link MPI#ERR_IN_STATUS} if an operation has failed; the cause has
   *     that operation's own class
   */
  public static int @Nullable [] testSome(Request[] requests) throws MPIException {
    return RequestState.testSome(statesOf(requests));
  }

  /**
   * Completes the requests whose operations have ended, without waiting ({@code MPI_Testsome}).
   *
   * @return their statuses, which may be none, each with its {@link Status#getIndex index}; null if
   *     no request is active
   * @throws MPIException with {@link MPI#ERR_IN_STATUS} if an operation has failed; the cause has
   *     that operation's own class
   */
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
