package io.jfabric.mpi.comm;

import static java.util.Objects.requireNonNull;

import io.jfabric.choice.Chooser;
import io.jfabric.mpi.engine.Engine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks a {@link Chooser} which requests a wait or a test reports. */
final class ExploredRequests {
  private ExploredRequests() {}

  /** Returns their indices, or null if none is active or the rank is not being explored. */
  static @Nullable BitSet report(
      RequestState[] requests, Chooser.Quantity quantity, boolean waits, String call) {
    for (RequestState request : requests) {
      if (request.isActive()) {
        return request.ticket() == null
            ? null
            : ask(request.scope(), requests, quantity, waits, Requests.label(requests, call));
      }
    }
    return null;
  }

  private static BitSet ask(
      ErrorScope scope,
      RequestState[] requests,
      Chooser.Quantity quantity,
      boolean waits,
      Object label) {
    scope.owner.checkRunning();
    Engine engine = scope.engine;
    Chooser chooser = requireNonNull(engine.chooser());
    if (!waits && chooser.pollsInVain()) {
      engine.progress().poll(label);
    }
    List<Chooser.@Nullable Ticket> tickets = new ArrayList<>();
    for (RequestState request : requests) {
      tickets.add(request.ticket());
    }
    return chooser.report(tickets, quantity, waits, label);
  }
}
