package io.jfabric.mpi.comm;

import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The waits and tests on arrays of requests. */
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
  static boolean poll(RequestState[] requests) {
    RequestState pending = firstPending(requests);
    return pending == null || (pending.poll() && firstPending(requests) == null);
  }

  static void awaitAny(RequestState[] requests, String call) {
    RequestState pending = firstPending(requests);
    if (pending != null && mustWaitForAny(requests)) {
      pending.scope().owner.checkRunning();
      Engine engine = pending.scope().engine;
      List<Task> tasks = new ArrayList<>(requests.length);
      for (RequestState request : requests) {
        if (request.isActive()) {
          tasks.add(request.task());
        }
      }
      engine.progress().awaitAny(tasks, engine.isObserved() ? label(requests, call) : call);
    }
  }

  /** Whether some are active and none of those is done. */
  static boolean mustWaitForAny(RequestState[] requests) {
    boolean anyActive = false;
    for (RequestState request : requests) {
      if (request.isActive()) {
        if (request.isDone()) {
          return false;
        }
        anyActive = true;
      }
    }
    return anyActive;
  }

  static int finishAny(RequestState[] requests, @Nullable StatusState status) {
    for (int index = 0; index < requests.length; index++) {
      if (requests[index].isActive() && requests[index].isDone()) {
        requests[index].finish(status);
        return index;
      }
    }
    return Constants.UNDEFINED;
  }

  /** Waits for each in turn. The first failure is raised once all are over, unless it is fatal. */
  static void finishAll(RequestState[] requests, StatusState @Nullable [] statuses) {
    MpiError first = null;
    for (int index = 0; index < requests.length; index++) {
      RequestState request = requests[index];
      if (request.isActive()) {
        request.await();
        first = collect(request, index, statuses == null ? null : statuses[index], first);
      }
    }
    if (first != null) {
      throw Errors.thrown(first);
    }
  }

  static StatusState @Nullable [] finishSome(RequestState[] requests) {
    List<StatusState> finished = new ArrayList<>();
    boolean anyActive = false;
    MpiError first = null;
    for (int index = 0; index < requests.length; index++) {
      RequestState request = requests[index];
      anyActive |= request.isActive();
      if (request.isActive() && request.isDone()) {
        finished.add(new StatusState().at(index));
        first = collect(request, index, finished.getLast(), first);
      }
    }
    if (first != null) {
      throw Errors.thrown(first);
    }
    return anyActive ? finished.toArray(StatusState[]::new) : null;
  }

  static int @Nullable [] indices(StatusState @Nullable [] statuses) {
    return statuses == null
        ? null
        : Arrays.stream(statuses).mapToInt(StatusState::getIndex).toArray();
  }

  private static @Nullable MpiError collect(
      RequestState request, int index, @Nullable StatusState status, @Nullable MpiError earlier) {
    ErrorScope scope = request.scope();
    MpiError error = request.collect(status);
    if (error == null) {
      return earlier;
    }
    MpiError raised =
        Errors.make(
            ErrorClass.ERR_IN_STATUS, "request " + index + ": " + error.getMessage(), error);
    scope.abortIfFatal(raised);
    if (earlier == null) {
      return raised;
    }
    earlier.addSuppressed(raised);
    return earlier;
  }

  private static @Nullable RequestState firstPending(RequestState[] requests) {
    for (RequestState request : requests) {
      if (request.isActive() && !request.isDone()) {
        return request;
      }
    }
    return null;
  }

  private static AnyOf label(RequestState[] requests, String call) {
    List<RequestState> active = Arrays.stream(requests).filter(RequestState::isActive).toList();
    return new AnyOf(
        call,
        active.stream().limit(NAMED_LIMIT).map(request -> request.task().name()).toList(),
        active.size());
  }
}
