package io.jfabric.mpi.comm;

import io.jfabric.choice.Chooser.Quantity;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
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

  /** Whether all are done, after one attempt. */
  static boolean testAll(RequestState[] requests, String call) {
    BitSet chosen = ExploredRequests.report(requests, Quantity.ALL, false, call);
    return chosen == null ? poll(requests) : !chosen.isEmpty();
  }

  /** Makes one attempt. Returns those that a tool wants reported, or null for all that are done. */
  static @Nullable BitSet test(RequestState[] requests, Quantity quantity, String call) {
    BitSet chosen = ExploredRequests.report(requests, quantity, false, call);
    if (chosen == null) {
      poll(requests);
    }
    return chosen;
  }

  /** As {@link #test}, but waits for at least one. */
  static @Nullable BitSet await(RequestState[] requests, Quantity quantity, String call) {
    BitSet chosen = ExploredRequests.report(requests, quantity, true, call);
    if (chosen == null) {
      awaitAny(requests, call);
    }
    return chosen;
  }

  private static boolean isReported(RequestState request, int index, @Nullable BitSet chosen) {
    return request.isActive() && (chosen == null ? request.isDone() : chosen.get(index));
  }

  /** Makes progress once, and returns whether all are done. */
  private static boolean poll(RequestState[] requests) {
    RequestState pending = firstPending(requests);
    return pending == null || (pending.poll() && firstPending(requests) == null);
  }

  private static void awaitAny(RequestState[] requests, String call) {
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

  static int finishAny(
      RequestState[] requests, @Nullable BitSet chosen, @Nullable StatusState status) {
    for (int index = 0; index < requests.length; index++) {
      if (isReported(requests[index], index, chosen)) {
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

  static StatusState @Nullable [] finishSome(RequestState[] requests, @Nullable BitSet chosen) {
    List<StatusState> finished = new ArrayList<>();
    boolean anyActive = false;
    MpiError first = null;
    for (int index = 0; index < requests.length; index++) {
      RequestState request = requests[index];
      anyActive |= request.isActive();
      if (isReported(request, index, chosen)) {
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

  static Object label(RequestState[] requests, String call) {
    List<RequestState> active = Arrays.stream(requests).filter(RequestState::isActive).toList();
    return new AnyOf(
        call,
        active.stream()
            .filter(RequestState::hasTask)
            .limit(NAMED_LIMIT)
            .map(request -> request.task().name())
            .toList(),
        active.size());
  }
}
