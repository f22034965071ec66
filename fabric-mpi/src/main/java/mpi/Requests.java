package mpi;

import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Label;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The waits and tests on arrays of requests. A null entry counts as a null request. */
final class Requests {
  private static final int NAMED_LIMIT = 8;

  /** Names a wait for any of several requests. */
  private record AnyOf(String call, List<Label> pending, long total) {
    @Override
    public String toString() {
      return call
          + " on "
          + pending.stream().map(Label::toString).collect(Collectors.joining(", "))
          + (total > pending.size() ? " and " + (total - pending.size()) + " more" : "");
    }
  }

  private Requests() {}

  /** Makes progress once, and returns whether all are done. */
  static boolean poll(Request[] requests) throws MPIException {
    Request pending = firstPending(Errors.required(requests, "requests"));
    return pending == null || (pending.poll() && firstPending(requests) == null);
  }

  static void awaitAny(Request[] requests, String call) throws MPIException {
    Request pending = firstPending(Errors.required(requests, "requests"));
    if (pending != null && mustWaitForAny(requests)) {
      pending.scope().owner.checkRunning();
      Engine engine = pending.scope().engine;
      engine
          .progress()
          .await(
              () -> !mustWaitForAny(requests), engine.isObserved() ? label(requests, call) : call);
    }
  }

  /** Whether some are active and none of those is done. */
  static boolean mustWaitForAny(Request[] requests) {
    boolean anyActive = false;
    for (Request request : requests) {
      if (isActive(request)) {
        if (request.isDone()) {
          return false;
        }
        anyActive = true;
      }
    }
    return anyActive;
  }

  static int finishAny(Request[] requests, @Nullable Status status) throws MPIException {
    for (int index = 0; index < requests.length; index++) {
      if (isActive(requests[index]) && requests[index].isDone()) {
        requests[index].finish(status);
        return index;
      }
    }
    return MPI.UNDEFINED;
  }

  /** Waits for each in turn. The first failure is raised once all are over, unless it is fatal. */
  static void finishAll(Request[] requests, Status @Nullable [] statuses) throws MPIException {
    Errors.required(requests, "requests");
    MPIException first = null;
    for (int index = 0; index < requests.length; index++) {
      Request request = requests[index];
      if (isActive(request)) {
        request.await();
        first = collect(request, index, statuses == null ? null : statuses[index], first);
      }
    }
    if (first != null) {
      throw first;
    }
  }

  static Status @Nullable [] finishSome(Request[] requests) throws MPIException {
    List<Status> finished = new ArrayList<>();
    boolean anyActive = false;
    MPIException first = null;
    for (int index = 0; index < requests.length; index++) {
      Request request = requests[index];
      anyActive |= isActive(request);
      if (isActive(request) && request.isDone()) {
        finished.add(new Status().at(index));
        first = collect(request, index, finished.getLast(), first);
      }
    }
    if (first != null) {
      throw first;
    }
    return anyActive ? finished.toArray(Status[]::new) : null;
  }

  static int @Nullable [] indices(Status @Nullable [] statuses) {
    return statuses == null ? null : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
  }

  private static @Nullable MPIException collect(
      Request request, int index, @Nullable Status status, @Nullable MPIException earlier) {
    ErrorScope scope = request.scope();
    MPIException error = request.collect(status);
    if (error == null) {
      return earlier;
    }
    MPIException raised =
        scope.handle(
            Errors.make(MPI.ERR_IN_STATUS, "request " + index + ": " + error.getMessage(), error));
    if (earlier == null) {
      return raised;
    }
    earlier.addSuppressed(raised);
    return earlier;
  }

  private static @Nullable Request firstPending(Request[] requests) {
    for (Request request : requests) {
      if (isActive(request) && !request.isDone()) {
        return request;
      }
    }
    return null;
  }

  private static boolean isActive(@Nullable Request request) {
    return request != null && request.isActive();
  }

  private static AnyOf label(Request[] requests, String call) {
    List<Request> active = Arrays.stream(requests).filter(Requests::isActive).toList();
    return new AnyOf(
        call,
        active.stream().limit(NAMED_LIMIT).map(request -> request.task().name()).toList(),
        active.size());
  }
}
