package io.jfabric.mpi.comm;

import static java.util.Objects.requireNonNull;

import io.jfabric.choice.Chooser;
import io.jfabric.choice.Chooser.Quantity;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Matching;
import io.jfabric.mpi.engine.Task;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A non-blocking operation. Completing it makes it null, or inactive if it is persistent; a null or
 * inactive request completes at once with an empty status. For one thread at a time.
 */
public class RequestState {
  private @Nullable ErrorScope scope;
  private @Nullable Task task;
  private boolean active;

  /** Set while it is active, if the rank is being explored. */
  private Chooser.@Nullable Ticket ticket;

  /** A null or inactive request. */
  public RequestState(@Nullable ErrorScope scope) {
    this.scope = scope;
  }

  /** An active request, which is over already if there is no task. */
  public RequestState(ErrorScope scope, @Nullable Task task) {
    this.scope = scope;
    this.task = task;
    active = true;
    ticket = ticketFor(scope, task);
  }

  public static RequestState of(ErrorScope scope, Task task) {
    RequestState request = new RequestState(scope, task);
    if (scope.engine.isObserved()) {
      request.track(task.name());
    }
    return request;
  }

  public final void track(Label label) {
    scope().owner.opened(this, new Unfinished(label));
  }

  /** Put into words only if it is left over. */
  private record Unfinished(Label label) {
    @Override
    public String toString() {
      return "a request of " + label + " that was never completed";
    }
  }

  final void activate(@Nullable Task started) {
    task = started;
    active = true;
    ticket = ticketFor(scope(), started);
  }

  private static Chooser.@Nullable Ticket ticketFor(ErrorScope scope, @Nullable Task task) {
    Chooser chooser = scope.engine.chooser();
    if (chooser == null) {
      return null;
    }
    return chooser.started(() -> task == null || task.isDone());
  }

  final Chooser.@Nullable Ticket ticket() {
    return ticket;
  }

  final boolean isActive() {
    return active;
  }

  final boolean hasTask() {
    return task != null;
  }

  final boolean isDone() {
    return task == null || task.isDone();
  }

  public final ErrorScope scope() {
    return requireNonNull(scope);
  }

  /** What a request that is not done waits for. */
  final Task task() {
    return requireNonNull(task);
  }

  public final void await() {
    if (!isDone()) {
      scope().owner.checkRunning();
      task().await();
    }
  }

  public final boolean poll() {
    if (ticket != null) {
      return Requests.testAll(new RequestState[] {this}, "MPI_Test");
    }
    if (!isDone()) {
      scope().owner.checkRunning();
      scope().engine.progress().poll(task().label());
    }
    return isDone();
  }

  /** Ends an active request that is done, and returns its error for the caller to raise. */
  final @Nullable MpiError collect(@Nullable StatusState status) {
    stopWatching(true);
    MpiError error = task == null ? null : ErrorScope.collect(task, status);
    deactivate(true);
    return error;
  }

  private void stopWatching(boolean completes) {
    Checks checks = scope().owner.checks;
    if (checks != null && task != null) {
      checks.receives.end(task, completes);
    }
  }

  /**
   * Enters a call on this request. The result is null if it is no rank's, and is for {@link #exit}.
   */
  private @Nullable Engine enter(String call) {
    Engine engine = scope == null ? null : scope.engine;
    if (engine != null) {
      engine.enter(call, 0);
    }
    return engine;
  }

  private static @Nullable Engine enter(RequestState[] requests, String call) {
    for (RequestState request : requests) {
      if (request.scope != null) {
        return request.enter(call);
      }
    }
    return null;
  }

  private static void exit(@Nullable Engine engine) {
    if (engine != null) {
      engine.exit();
    }
  }

  private void deactivate(boolean completes) {
    Checks checks = scope().owner.checks;
    if (checks != null) {
      checks.sent(this, completes);
      checks.closed(this);
    }
    if (ticket != null) {
      if (completes) {
        ticket.completed();
      } else {
        ticket.freed();
      }
      ticket = null;
    }
    task = null;
    active = false;
    if (!(this instanceof PersistentRequest)) {
      scope = null;
    }
  }

  /** Ends a request that is done, and raises its error. */
  public final void finish(@Nullable StatusState status) {
    if (active) {
      ErrorScope raiser = scope();
      MpiError error = collect(status);
      if (error != null) {
        throw raiser.raise(error);
      }
    }
  }

  /** Makes the request null. Its operation, if any, carries on. */
  public void free() {
    if (task != null) {
      stopWatching(false);
      task.abandon();
    }
    if (active) {
      deactivate(false);
    }
    scope = null;
  }

  /**
   * Asks to cancel a send or receive, which must still be completed; its status tells the outcome.
   */
  public final void cancel() {
    if (scope == null) {
      throw Errors.raise(
          ErrorClass.ERR_REQUEST, "the request is null, so there is nothing to cancel");
    }
    scope.owner.checkRunning();
    if (task instanceof Matching transfer) {
      if (ticket != null) {
        ticket.cancelling();
      }
      transfer.cancel();
    } else if (task != null) {
      throw scope.fail(ErrorClass.ERR_REQUEST, task + " cannot be cancelled; wait for it");
    }
  }

  public final boolean isNull() {
    return scope == null;
  }

  /** Waits for the operation ({@code MPI_Wait}). */
  public final void waitFor() {
    Engine engine = enter("MPI_Wait");
    try {
      await();
      finish(null);
    } finally {
      exit(engine);
    }
  }

  /** Waits for the operation, and gives its status. */
  public final StatusState waitStatus() {
    Engine engine = enter("MPI_Wait");
    try {
      StatusState status = new StatusState();
      await();
      finish(status);
      return status;
    } finally {
      exit(engine);
    }
  }

  /** Completes the request if its operation is over ({@code MPI_Test}). */
  public final boolean test() {
    Engine engine = enter("MPI_Test");
    try {
      boolean done = poll();
      if (done) {
        finish(null);
      }
      return done;
    } finally {
      exit(engine);
    }
  }

  /** Like {@link #test}, with the status for true and null for false. */
  public final @Nullable StatusState testStatus() {
    Engine engine = enter("MPI_Test");
    try {
      return poll() ? waitStatus() : null;
    } finally {
      exit(engine);
    }
  }

  /** Like {@link #testStatus}, but leaves the request as it is ({@code MPI_Request_get_status}). */
  public final @Nullable StatusState getStatus() {
    Engine engine = enter("MPI_Request_get_status");
    try {
      if (!poll()) {
        return null;
      }
      Checks checks = active ? scope().owner.checks : null;
      if (checks != null) {
        checks.sent(this, true);
        stopWatching(true);
      }
      StatusState status = new StatusState();
      if (task != null) {
        Failure failure = task.outcome();
        status.describe(task, failure == null ? null : ErrorScope.errorOf(task, failure));
      }
      return status;
    } finally {
      exit(engine);
    }
  }

  /** Waits for one request, and gives its index; {@link Constants#UNDEFINED} if none is active. */
  public static int waitAny(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Waitany");
    try {
      return Requests.finishAny(
          requests, Requests.await(requests, Quantity.ONE, "MPI_Waitany"), null);
    } finally {
      exit(engine);
    }
  }

  /** Like {@link #waitAny}, with the index in the status. */
  public static StatusState waitAnyStatus(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Waitany");
    try {
      StatusState status = new StatusState();
      BitSet chosen = Requests.await(requests, Quantity.ONE, "MPI_Waitany");
      return status.at(Requests.finishAny(requests, chosen, status));
    } finally {
      exit(engine);
    }
  }

  /** Completes one request if it can, and gives its index; else {@link Constants#UNDEFINED}. */
  public static int testAny(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Testany");
    try {
      return Requests.finishAny(
          requests, Requests.test(requests, Quantity.ONE, "MPI_Testany"), null);
    } finally {
      exit(engine);
    }
  }

  /** Like {@link #waitAnyStatus}, but null where that would wait. */
  public static @Nullable StatusState testAnyStatus(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Testany");
    try {
      BitSet chosen = Requests.test(requests, Quantity.ONE, "MPI_Testany");
      if (chosen == null ? Requests.mustWaitForAny(requests) : chosen.isEmpty()) {
        return null;
      }
      StatusState status = new StatusState();
      return status.at(Requests.finishAny(requests, chosen, status));
    } finally {
      exit(engine);
    }
  }

  /**
   * Waits for all the requests. If one has failed, the error is {@link ErrorClass#ERR_IN_STATUS}.
   */
  public static void waitAll(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Waitall");
    try {
      Requests.finishAll(requests, null);
    } finally {
      exit(engine);
    }
  }

  /** Like {@link #waitAll}, with a status for each. */
  public static StatusState[] waitAllStatus(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Waitall");
    try {
      StatusState[] statuses = new StatusState[requests.length];
      Arrays.setAll(statuses, index -> new StatusState().at(index));
      Requests.finishAll(requests, statuses);
      return statuses;
    } finally {
      exit(engine);
    }
  }

  /** Completes all the requests, or none. */
  public static boolean testAll(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Testall");
    try {
      boolean done = Requests.testAll(requests, "MPI_Testall");
      if (done) {
        waitAll(requests);
      }
      return done;
    } finally {
      exit(engine);
    }
  }

  /** Like {@link #waitAllStatus}, but null where that would wait. */
  public static StatusState @Nullable [] testAllStatus(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Testall");
    try {
      return Requests.testAll(requests, "MPI_Testall") ? waitAllStatus(requests) : null;
    } finally {
      exit(engine);
    }
  }

  /**
   * Waits for at least one request, and gives the indices of those completed; null if none is
   * active.
   */
  public static int @Nullable [] waitSome(RequestState[] requests) {
    return Requests.indices(waitSomeStatus(requests));
  }

  /** Like {@link #waitSome}, with the indices in the statuses. */
  public static StatusState @Nullable [] waitSomeStatus(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Waitsome");
    try {
      return Requests.finishSome(requests, Requests.await(requests, Quantity.SOME, "MPI_Waitsome"));
    } finally {
      exit(engine);
    }
  }

  /** Like {@link #waitSome}, but empty where that would wait. */
  public static int @Nullable [] testSome(RequestState[] requests) {
    return Requests.indices(testSomeStatus(requests));
  }

  /** Like {@link #testSome}, with the indices in the statuses. */
  public static StatusState @Nullable [] testSomeStatus(RequestState[] requests) {
    Engine engine = enter(requests, "MPI_Testsome");
    try {
      return Requests.finishSome(requests, Requests.test(requests, Quantity.SOME, "MPI_Testsome"));
    } finally {
      exit(engine);
    }
  }
}
