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

  /** Waits for the operation. */
  public Status Wait() {
    return new Status(state.waitStatus(), received);
  }

  /** Like {@link #Wait}, but null where that would wait. */
  public @Nullable Status Test() {
    StatusState status = state.testStatus();
    return status == null ? null : new Status(status, received);
  }

  /** Asks to cancel the operation, which must still be completed; its status tells the outcome. */
  public void Cancel() {
    state.cancel();
  }

  public boolean Is_null() {
    return state.isNull();
  }

  /** Waits for one request. The status has its index; {@link MPI#UNDEFINED} if none is active. */
  public static Status Waitany(Request[] r) {
    return statusOf(RequestState.waitAnyStatus(statesOf(r)), r);
  }

  /** Like {@link #Waitany}, but null where that would wait. */
  public static @Nullable Status Testany(Request[] r) {
    StatusState status = RequestState.testAnyStatus(statesOf(r));
    return status == null ? null : statusOf(status, r);
  }

  /** Waits for all the requests. */
  public static Status[] Waitall(Request[] r) {
    return statusesOf(RequestState.waitAllStatus(statesOf(r)), r);
  }

  /** Like {@link #Waitall}, but null where that would wait. */
  public static Status @Nullable [] Testall(Request[] r) {
    StatusState[] statuses = RequestState.testAllStatus(statesOf(r));
    return statuses == null ? null : statusesOf(statuses, r);
  }

  /**
   * Waits for at least one request, and gives the statuses of those completed; null if none is
   * active.
   */
  public static Status @Nullable [] Waitsome(Request[] r) {
    StatusState[] statuses = RequestState.waitSomeStatus(statesOf(r));
    return statuses == null ? null : statusesOf(statuses, r);
  }

  /** Like {@link #Waitsome}, but empty where that would wait. */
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
