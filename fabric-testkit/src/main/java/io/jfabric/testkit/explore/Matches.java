package io.jfabric.testkit.explore;

import static java.util.Objects.requireNonNull;

import io.jfabric.Endpoint;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.OperationView;
import io.jfabric.core.observe.ReceiveView;
import io.jfabric.core.observe.Steering;
import io.jfabric.sim.observe.Quiescence;
import io.jfabric.tools.watch.Post;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings one run's receives and messages together. */
final class Matches {
  private record Pair(Receive receive, Send send) {}

  private final Causality causality;
  private final Choices choices;
  private final Sends sends;
  private final Map<Steering.Queue, Mailbox> mailboxes = new HashMap<>();
  private final Map<OperationView, Receive> pending = new HashMap<>();
  private final Map<SteeredDomain, CompletionOrder> orders = new HashMap<>();
  private final Map<Integer, MatchRaces> racesByRank = new HashMap<>();

  /** The mailboxes that may have a determined match. */
  private final Set<Mailbox> changed = new LinkedHashSet<>();

  Matches(Causality causality, Choices choices, Sends sends) {
    this.causality = causality;
    this.choices = choices;
    this.sends = sends;
  }

  /** A poll is the caller's to answer. */
  Receive posted(
      SteeredDomain domain, Steering.Queue queue, Post post, ReceiveView view, Step cause) {
    Mailbox mailbox = mailbox(domain, queue);
    Receive receive = new Receive(mailbox, post, view, cause);
    pending.put(view, receive);
    mailbox.receives.add(receive);
    if (receive.isDetermined()) {
      changed.add(mailbox);
    } else if (receive.isQueued) {
      orders.computeIfAbsent(domain, CompletionOrder::new).add(receive);
    } else if (!receive.isPoll) {
      choices.open(new Wildcard(receive));
    }
    return receive;
  }

  void ended(OperationView view) {
    Receive receive = pending.remove(view);
    if (receive != null) {
      receive.view = null;
      receive.mailbox.receives.remove(receive);
      changed.add(receive.mailbox);
    }
  }

  void sent(Send send) {
    racesOf(send.post.peer).sent(send);
  }

  void arrived(SteeredDomain domain, Steering.Queue queue, Endpoint endpoint, MessageView message) {
    Mailbox mailbox = mailbox(domain, queue);
    mailbox.messages.add(sends.arrived(domain.rank, endpoint, message));
    changed.add(mailbox);
  }

  void dropped(SteeredDomain domain, Steering.Queue queue, MessageView message) {
    Mailbox mailbox = mailbox(domain, queue);
    for (Send send : mailbox.messages) {
      if (send.message == message) {
        mailbox.messages.remove(send);
        sends.dropped(send);
        changed.add(mailbox);
        return;
      }
    }
  }

  /** Makes a match that leaves no choice, and returns its rank. */
  int matchDetermined() {
    while (!changed.isEmpty()) {
      Mailbox mailbox = changed.iterator().next();
      changed.remove(mailbox);
      Pair pair = mailbox.domain.killed ? null : determinedIn(mailbox);
      if (pair != null) {
        Step step = causeOf(pair.receive, pair.send);
        causality.begin(step, mailbox.domain.rank);
        mailbox.domain.executor.execute(() -> match(pair.receive, pair.send, step));
        return mailbox.domain.rank;
      }
    }
    return Quiescence.PASS;
  }

  private static @Nullable Pair determinedIn(Mailbox mailbox) {
    for (Receive receive : mailbox.receives) {
      if (receive.isDetermined() && receive.isPosted()) {
        List<Send> candidates = mailbox.candidates(receive);
        if (!candidates.isEmpty()) {
          return new Pair(receive, candidates.getFirst());
        }
      }
    }
    return null;
  }

  Step causeOf(Receive receive, Send send) {
    return causality.after(receive.mailbox.causesOf(receive, send));
  }

  /** Called under the domain's lock. */
  void match(Receive receive, Send send, Step step) {
    Mailbox mailbox = receive.mailbox;
    MessageView message = requireNonNull(send.message);
    send.seen = true;
    changed.add(mailbox);
    // A receive whose buffer is closed fails, and leaves the message.
    if (mailbox.queue.match(requireNonNull(receive.view), message) && receive.consumes) {
      mailbox.consumed(receive, send, step);
      sends.matched(send);
    }
  }

  /** Tells a decision of the messages that a receive could have had, other than these. */
  void watch(Decision decision, Receive receive, List<Send> options) {
    MatchRace race = new MatchRace(decision);
    racesOf(receive.post.rank).add(race, receive, options);
    sends.unmatchedTo(receive.post.rank).forEach(race::consider);
  }

  private MatchRaces racesOf(int rank) {
    return racesByRank.computeIfAbsent(rank, _ -> new MatchRaces());
  }

  private Mailbox mailbox(SteeredDomain domain, Steering.Queue queue) {
    return mailboxes.computeIfAbsent(queue, _ -> new Mailbox(domain, queue));
  }

  private ChoicePoint.Option optionOf(Receive receive, Send send, Step alsoAfter) {
    return new ChoicePoint.Option(
        new Pair(receive, send),
        causality.after(causeOf(receive, send), alsoAfter),
        () -> receive.describeMatch(send),
        step -> match(receive, send, step));
  }

  private static List<Send> sendsFor(Receive receive, List<ChoicePoint.Option> options) {
    List<Send> sends = new ArrayList<>();
    for (ChoicePoint.Option option : options) {
      if (option.key() instanceof Pair pair && pair.receive == receive) {
        sends.add(pair.send);
      }
    }
    return sends;
  }

  /** Which sender a receive from any source takes. */
  private final class Wildcard extends ChoicePoint {
    private final Receive receive;

    Wildcard(Receive receive) {
      super(receive.mailbox.domain);
      this.receive = receive;
    }

    @Override
    List<Option> options() {
      List<Option> options = new ArrayList<>();
      for (Send send : receive.mailbox.candidates(receive)) {
        options.add(optionOf(receive, send, causality.root));
      }
      return options;
    }

    @Override
    void decided(Decision decision, List<Option> options) {
      watch(decision, receive, sendsFor(receive, options));
    }

    @Override
    boolean isGone() {
      return !receive.isPosted();
    }
  }

  /** Which of a domain's receives completes next, and with which message. It is made many times. */
  private final class CompletionOrder extends ChoicePoint {
    private final Set<Receive> receives = new LinkedHashSet<>();
    private final List<MatchRace> earlier = new ArrayList<>();

    CompletionOrder(SteeredDomain domain) {
      super(domain);
      choices.open(this);
    }

    void add(Receive receive) {
      receives.add(receive);
      for (MatchRace race : earlier.reversed()) {
        if (receive.cause.dependsOn(race.decision.step())) {
          break;
        }
        racesOf(domain.rank).add(race, receive, List.of());
        sends.unmatchedTo(domain.rank).forEach(race::consider);
      }
    }

    @Override
    List<Option> options() {
      receives.removeIf(receive -> !receive.isPosted());
      Step previous = earlier.isEmpty() ? causality.root : earlier.getLast().decision.step();
      List<Option> options = new ArrayList<>();
      // Where sends and posts have the same order, so have the completions.
      Map<Send.Route, Long> firstIds = new HashMap<>();
      for (Receive receive : receives) {
        for (Send send : receive.mailbox.candidates(receive)) {
          if (firstIds.merge(send.route, send.id, Math::min) == send.id) {
            options.add(optionOf(receive, send, previous));
          }
        }
      }
      return options;
    }

    @Override
    void decided(Decision decision, List<Option> options) {
      MatchRace race = new MatchRace(decision);
      receives.forEach(
          receive -> racesOf(domain.rank).add(race, receive, sendsFor(receive, options)));
      earlier.add(race);
      sends.unmatchedTo(domain.rank).forEach(race::consider);
      waited = false;
      choices.open(this);
    }

    @Override
    boolean isGone() {
      return false;
    }
  }
}
