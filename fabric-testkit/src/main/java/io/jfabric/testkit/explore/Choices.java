package io.jfabric.testkit.explore;

import io.jfabric.sim.observe.Quiescence;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The open choices of one run, and the record of those that it has made. */
final class Choices {
  private record Made(Node node, boolean waited, Supplier<String> words) {}

  private final Search search;
  private final Causality causality;
  private final Set<ChoicePoint> open = new LinkedHashSet<>();
  private final Map<ChoicePoint, Node> deferred = new LinkedHashMap<>();
  private final List<Made> made = new ArrayList<>();

  Choices(Search search, Causality causality) {
    this.search = search;
    this.causality = causality;
  }

  void open(ChoicePoint point) {
    open.add(point);
  }

  /** Makes the oldest choice that can be made, and returns its rank. */
  int choose() {
    for (Iterator<ChoicePoint> points = open.iterator(); points.hasNext(); ) {
      ChoicePoint point = points.next();
      if (point.isGone() || point.domain.killed) {
        points.remove();
        continue;
      }
      List<ChoicePoint.Option> all = point.options();
      List<ChoicePoint.Option> fresh = new ArrayList<>(all);
      fresh.removeIf(option -> point.excluded.contains(option.key()));
      if (fresh.isEmpty()) {
        continue;
      }
      Node node = search.next(point.domain.rank, fresh.size());
      if (node.defers()) {
        fresh.forEach(option -> point.excluded.add(option.key()));
        defer(point, node);
      } else {
        points.remove();
        take(point, node, fresh.get(node.chosen), all);
        return point.domain.rank;
      }
    }
    return Quiescence.PASS;
  }

  private void take(
      ChoicePoint point, Node node, ChoicePoint.Option option, List<ChoicePoint.Option> all) {
    Step step = causality.decisionAfter(option.cause());
    resolve(point, step);
    made.add(new Made(node, point.waited, option.words()));
    point.decided(new Decision(node, step), all);
    causality.begin(step, point.domain.rank);
    point.domain.executor.execute(() -> option.take().accept(step));
  }

  /** Notes a choice that was made without a point. */
  void record(Node node, Supplier<String> words) {
    made.add(new Made(node, false, words));
  }

  void defer(ChoicePoint point, Node node) {
    point.waited = true;
    deferred.put(point, node);
  }

  /** A step has given a point what it was deferred for, if it was. */
  void resolve(ChoicePoint point, Step step) {
    if (deferred.remove(point) != null) {
      point.excluded.clear();
      point.onResolved.forEach(action -> action.accept(step));
      point.onResolved.clear();
    }
  }

  /** Lets the oldest poll fail, and returns its rank. */
  int giveUpPoll() {
    for (ChoicePoint point : open) {
      if (point.canGiveUp() && !deferred.containsKey(point)) {
        open.remove(point);
        point.domain.executor.execute(point::giveUp);
        return point.domain.rank;
      }
    }
    return Quiescence.PASS;
  }

  /** A run that ends with any of these is a part of another, and says nothing of the program. */
  Set<ChoicePoint> deferred() {
    return deferred.keySet();
  }

  /** Whether some deferred choice has been seen to need a send complete. */
  boolean needs(Send send) {
    return deferred.values().stream().anyMatch(node -> node.neededSends.contains(send.id));
  }

  /** Those that could have gone another way, in order. */
  List<Supplier<String>> story() {
    return made.stream()
        .filter(
            each ->
                !each.node.closed
                    && (each.waited
                        || each.node.width > 1
                        || each.node.worthDeferring
                        || each.node.repeatsIfDeferred))
        .map(Made::words)
        .toList();
  }
}
