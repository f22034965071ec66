package io.jfabric.testkit.explore;

import static java.util.Objects.requireNonNull;

import io.jfabric.Endpoint;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.OperationView;
import io.jfabric.sim.observe.Quiescence;
import io.jfabric.tools.watch.Post;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The sends of one run, and the choice of which are buffered. */
final class Sends {
  private final Search search;
  private final Causality causality;
  private final Choices choices;
  private final Map<OperationView, Send> pending = new HashMap<>();
  private final Map<Integer, Integer> countsBySender = new HashMap<>();
  private final Map<Integer, Set<Send>> underWayByReceiver = new HashMap<>();
  private final Map<Integer, Set<Send>> unmatchedByReceiver = new HashMap<>();

  /** Those whose completions wait for a match. */
  private final Set<Send> withheld = new LinkedHashSet<>();

  private final Deque<Send> matched = new ArrayDeque<>();

  Sends(Search search, Causality causality, Choices choices) {
    this.search = search;
    this.causality = causality;
    this.choices = choices;
  }

  Send posted(Post post, OperationView view, Step cause) {
    long id = ((long) post.rank << Integer.SIZE) + countsBySender.merge(post.rank, 1, Integer::sum);
    Send send = new Send(post, view, id, cause);
    pending.put(view, send);
    setOf(underWayByReceiver, post.peer).add(send);
    unmatchedTo(post.peer).add(send);
    return send;
  }

  Set<Send> unmatchedTo(int rank) {
    return setOf(unmatchedByReceiver, rank);
  }

  /** Finds the send of a message. Connections may share their addresses, so the best fit counts. */
  Send arrived(int rank, Endpoint endpoint, MessageView message) {
    Set<Send> underWay = setOf(underWayByReceiver, rank);
    Send best = null;
    for (Send send : underWay) {
      if (send.sequence() == message.sequence()
          && send.post.tagged == message.isTagged()
          && (!send.post.tagged || send.post.tag == message.tag())
          && message.sender().equals(send.route.from())) {
        boolean exact = endpoint.address().equals(send.route.to());
        best = exact || best == null ? send : best;
        if (exact) {
          break;
        }
      }
    }
    underWay.remove(requireNonNull(best, "the explorer has no record of a message's send"));
    best.message = message;
    return best;
  }

  boolean holdsCompletion(SteeredDomain domain, OperationView view, Runnable complete) {
    Send send = pending.get(view);
    if (send == null || send.matched) {
      return false;
    }
    send.completion = new Send.Completion(domain, complete);
    withheld.add(send);
    return true;
  }

  void ended(OperationView view) {
    Send send = pending.remove(view);
    if (send != null) {
      send.lastSequence = view.sequence();
      send.view = null;
      send.completion = null;
      withheld.remove(send);
    }
  }

  void matched(Send send) {
    send.matched = true;
    dropped(send);
    if (withheld.remove(send)) {
      matched.add(send);
    }
  }

  void dropped(Send send) {
    send.message = null;
    unmatchedTo(send.post.peer).remove(send);
  }

  boolean withholdsAny() {
    return !withheld.isEmpty();
  }

  /** Completes a send that has been matched, and returns its rank. */
  int completeMatched() {
    for (Send send = matched.poll(); send != null; send = matched.poll()) {
      if (send.canComplete()) {
        complete(send, causality.completionOf(send));
        return send.post.rank;
      }
    }
    return Quiescence.PASS;
  }

  /**
   * Completes an unmatched send for the sake of the deferred choices, and returns its rank.
   *
   * @param any whether to try one that they are not known to need
   */
  int buffer(boolean any) {
    List<Send> able = new ArrayList<>(withheld);
    able.removeIf(send -> send.unbuffered || !send.canComplete());
    while (!able.isEmpty()) {
      int preferred = 0;
      while (preferred < able.size() && !choices.needs(able.get(preferred))) {
        preferred++;
      }
      int index = search.fix(able.size(), any ? preferred % able.size() : preferred);
      if (index == able.size()) {
        break;
      }
      Send send = able.remove(index);
      Node node = search.next(send.post.rank, 1);
      node.repeatsIfDeferred = true;
      if (!node.defers()) {
        Step step = causality.completionOf(send);
        retryIfNeedless(node, step);
        choices.record(node, () -> "rank " + send.post.rank + "'s " + send.post + " is buffered");
        complete(send, step);
        return send.post.rank;
      }
      send.unbuffered = true;
    }
    return Quiescence.PASS;
  }

  /** Buffering that the deferred choices turn out not to need could hide a deadlock. */
  private void retryIfNeedless(Node node, Step completion) {
    Set<ChoicePoint> indifferent = new HashSet<>();
    int all = choices.deferred().size();
    for (ChoicePoint point : choices.deferred()) {
      point.onResolved.add(
          step -> {
            if (!step.dependsOn(completion)
                && indifferent.add(point)
                && indifferent.size() == all) {
              node.worthDeferring = true;
            }
          });
    }
  }

  private void complete(Send send, Step step) {
    causality.begin(step, send.post.rank);
    Send.Completion completion = requireNonNull(send.completion);
    completion.domain().executor.execute(completion.report());
  }

  private static Set<Send> setOf(Map<Integer, Set<Send>> sets, int rank) {
    return sets.computeIfAbsent(rank, _ -> new LinkedHashSet<>());
  }
}
