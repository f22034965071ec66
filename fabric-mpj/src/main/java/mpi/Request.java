package mpi;

import io.jfabric.mpi.comm.RequestState;
import io.jfabric.mpi.comm.StatusState;
import io.jfabric.mpj.Codes;
import org.jspecify.annotations.Nullable;

/**
 * A non-blocking operation. Completing it makes it null, or inactive if it is persistent; a null or
 * inactive request completes at once with an empty status. For one thread at a time.
 */
public class Request {
  private final RequestState state;
  private final @Nullable Datatype received;

  Request(RequestState state, @Nullable Datatype received) {
    this.state = state;
    this.received = received;
  }

  /**
   * Waits for the operation, completes this request and returns its status ({@code MPI_Wait}).
   *
   * @throws MPIException if the operation has failed
   */
  public Status Wait() {
    return new Status(state.waitStatus(), received);
  }

  /**
   * Completes this request if its operation has ended, without waiting ({@code MPI_Test}).
   *
   * @return the status, or null while the operation is pending
   */
  public @Nullable Status Test() {
    StatusState status = state.testStatus();
    return status == null ? null : new Status(status, received);
  }

  /**
   * Asks to cancel this send or receive ({@code MPI_Cancel}). The request must still be completed,
   * and {@link Status#Test_cancelled} then tells the outcome. A send of objects is never cancelled,
   * and nor is a request that has been completed.
   */
  public void Cancel() {
    if (!state.isNull()) {
      state.cancel();
    }
  }

  /**
   * Tells whether this is {@code MPI_REQUEST_NULL}, as a completed request is unless it is
   * persistent.
   */
  public boolean Is_null() {
    return state.isNull();
  }

  /**
   * Waits for any one of the requests, and completes it ({@code MPI_Waitany}).
   *
   * @return its status, whose {@link Status#index} is {@link MPI#UNDEFINED} if none is active
   */
  public static Status Waitany(Request[] r) {
    return statusOf(RequestState.waitAnyStatus(statesOf(r)), r);
  }

  /**
   * Completes one request whose operation has ended, without waiting ({@code MPI_Testany}).
   *
   * @return its status, whose {@link Status#index} is {@link MPI#UNDEFINED} if none is active; null
   *     if all the active ones are pending
   */
  public static @Nullable Status Testany(Request[] r) {
    StatusState status = RequestState.testAnyStatus(statesOf(r));
    return status == null ? null : statusOf(status, r);
  }

  /**
   * Waits for all the requests, and completes them ({@code MPI_Waitall}).
   *
   * @return a status for each request, in the array's order
   * @throws MPIException with {@code ERR_IN_STATUS} if an operation has failed
   */
  public static Status[] Waitall(Request[] r) {
    return statusesOf(RequestState.waitAllStatus(statesOf(r)), r);
  }

  /**
   * Completes all the requests if all their operations have ended, without waiting ({@code
   * MPI_Testall}).
   *
   * @return a status for each request, or null if any is pending; none is then completed
   */
  public static Status @Nullable [] Testall(Request[] r) {
    StatusState[] statuses = RequestState.testAllStatus(statesOf(r));
    return statuses == null ? null : statusesOf(statuses, r);
  }

  /**
   * Waits for at least one request, and completes all whose operations have ended ({@code
   * MPI_Waitsome}).
   *
   * @return their statuses, each with its {@link Status#index}, or null if none is active
   */
  public static Status @Nullable [] Waitsome(Request[] r) {
    StatusState[] statuses = RequestState.waitSomeStatus(statesOf(r));
    return statuses == null ? null : statusesOf(statuses, r);
  }

  /**
   * Completes the requests whose operations have ended, without waiting ({@code MPI_Testsome}).
   *
   * @return their statuses, which may be none, each with its {@link Status#index}; null if no
   *     request is active
   */
  public static Status @Nullable [] Testsome(Request[] r) {
    StatusState[] statuses = RequestState.testSomeStatus(statesOf(r));
    return statuses == null ? null : statusesOf(statuses, r);
  }

  private static RequestState[] statesOf(Request[] requests) {
    RequestState[] states = new RequestState[requests.length];
    for (int i = 0; i < states.length; i++) {
      states[i] = (requests[i] == null ? MPI.REQUEST_NULL : requests[i]).state;
    }
    return states;
  }

  private static Status[] statusesOf(StatusState[] states, Request[] requests) {
    Status[] statuses = new Status[states.length];
    for (int i = 0; i < states.length; i++) {
      statuses[i] = statusOf(states[i], requests);
    }
    return statuses;
  }

  private static Status statusOf(StatusState state, Request[] requests) {
    int index = state.getIndex();
    Status status =
        new Status(state, index < 0 || requests[index] == null ? null : requests[index].received);
    status.index = Codes.programRank(index);
    return status;
  }
}
