package io.jfabric.testkit.explore;

import io.jfabric.core.observe.Steering;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The receives and messages that wait in one receive queue, and the pairs that may match. */
final class Mailbox {
  /** Further back, a missed dependence is unlikely, and would cost only a run. */
  private static final int RECENT_MATCHES = 8;

  private record Matched(Receive receive, Step step) {}

  final SteeredDomain domain;
  final Steering.Queue queue;

  /** In the order of their posts. */
  final Set<Receive> receives = new LinkedHashSet<>();

  /** In the order of their arrival. */
  final Set<Send> messages = new LinkedHashSet<>();

  /** How many receives it has had. */
  long posts;

  private final Deque<Matched> recent = new ArrayDeque<>();

  Mailbox(SteeredDomain domain, Steering.Queue queue) {
    this.domain = domain;
    this.queue = queue;
  }

  /** Each sender's oldest message that a receive takes, unless an earlier receive takes it too. */
  List<Send> candidates(Receive receive) {
    List<Send> candidates = new ArrayList<>();
    Set<Send.Route> routes = new HashSet<>();
    for (Send send : messages) {
      if (receive.takes(send) && routes.add(send.route)) {
        if (!isTakenBefore(receive, send)) {
          candidates.add(send);
        }
        if (receive.source != null) {
          break;
        }
      }
    }
    return candidates;
  }

  private boolean isTakenBefore(Receive receive, Send send) {
    for (Receive earlier : receives) {
      if (earlier == receive) {
        break;
      }
      if (earlier.consumes && !earlier.isPoll && earlier.isPosted() && earlier.takes(send)) {
        return true;
      }
    }
    return false;
  }

  /** What a match needs: both posts, and that the earlier takers of the message took others. */
  List<Step> causesOf(Receive receive, Send send) {
    List<Step> causes = new ArrayList<>(List.of(receive.cause, send.cause));
    for (Matched earlier : recent) {
      if (earlier.receive.number < receive.number && earlier.receive.takes(send)) {
        causes.add(earlier.step);
      }
    }
    return causes;
  }

  void consumed(Receive receive, Send send, Step step) {
    messages.remove(send);
    recent.addLast(new Matched(receive, step));
    if (recent.size() > RECENT_MATCHES) {
      recent.removeFirst();
    }
  }
}
