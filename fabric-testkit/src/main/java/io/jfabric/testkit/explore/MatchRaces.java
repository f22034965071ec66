package io.jfabric.testkit.explore;

import io.jfabric.Address;
import io.jfabric.tools.watch.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's races, by what their receives take. Only a route's first such message matters to a
 * race, so a send visits just those that are new to its route, however long the run has been.
 */
final class MatchRaces {
  private record Pattern(boolean tagged, long tag, long ignore, @Nullable Address source) {
    static Pattern of(Envelope envelope, long ignore, @Nullable Address source) {
      return new Pattern(
          envelope.tagged(), envelope.tagged() ? envelope.tag() & ~ignore : 0, ignore, source);
    }
  }

  private static final class Group {
    final List<MatchRace> races = new ArrayList<>(1);
    final Map<Send.Route, Integer> visitedByRoute = new HashMap<>(2);
  }

  private final Map<Pattern, Group> groups = new HashMap<>();
  private final Set<Long> ignoreMasks = new LinkedHashSet<>();

  /** Adds a receive to a race, with the messages that were options for it. */
  void add(MatchRace race, Receive receive, List<Send> options) {
    race.add(receive, options);
    Envelope envelope = receive.post.envelope;
    ignoreMasks.add(envelope.ignore());
    Group group =
        groups.computeIfAbsent(
            Pattern.of(envelope, envelope.ignore(), receive.source), _ -> new Group());
    // A loop that polls in vain leaves these.
    while (!group.races.isEmpty() && group.races.getLast().decision.node().closed) {
      group.races.removeLast();
      group.visitedByRoute.replaceAll((_, visited) -> Math.min(visited, group.races.size()));
    }
    group.races.add(race);
  }

  void sent(Send send) {
    for (long ignore : ignoreMasks) {
      visit(Pattern.of(send.post.envelope, ignore, null), send);
      visit(Pattern.of(send.post.envelope, ignore, send.route.from()), send);
    }
  }

  private void visit(Pattern pattern, Send send) {
    Group group = groups.get(pattern);
    if (group != null) {
      int visited = group.visitedByRoute.getOrDefault(send.route, 0);
      group.races.subList(visited, group.races.size()).forEach(race -> race.consider(send));
      group.visitedByRoute.put(send.route, group.races.size());
    }
  }
}
