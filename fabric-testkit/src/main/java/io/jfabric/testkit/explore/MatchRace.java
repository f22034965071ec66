package io.jfabric.testkit.explore;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks for the messages that a decided match could have waited for. */
final class MatchRace {
  final Decision decision;

  /** The receives, in order, each with the senders that have been thought of. */
  private final Map<Receive, Set<Send.Route>> known = new LinkedHashMap<>();

  MatchRace(Decision decision) {
    this.decision = decision;
  }

  /** Adds a receive, and the messages that were options for it. */
  void add(Receive receive, List<Send> options) {
    Set<Send.Route> routes = new HashSet<>();
    options.forEach(send -> routes.add(send.route));
    known.put(receive, routes);
  }

  /** A sender's later messages cannot overtake its first, and only the first taker counts. */
  void consider(Send send) {
    for (Map.Entry<Receive, Set<Send.Route>> entry : known.entrySet()) {
      if (entry.getValue().contains(send.route)) {
        return;
      }
      if (entry.getKey().takes(send)) {
        entry.getValue().add(send.route);
        decision.race(send.cause);
        return;
      }
    }
  }
}
