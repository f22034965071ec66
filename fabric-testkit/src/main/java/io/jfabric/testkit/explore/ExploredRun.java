package io.jfabric.testkit.explore;

import static java.util.Objects.requireNonNull;

import io.jfabric.Endpoint;
import io.jfabric.Job;
import io.jfabric.choice.Chooser;
import io.jfabric.core.observe.AccessView;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.OperationView;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.observe.ReceiveView;
import io.jfabric.core.observe.Steering;
import io.jfabric.internal.Verb;
import io.jfabric.sim.observe.Quiescence;
import io.jfabric.testkit.check.Controller;
import io.jfabric.tools.watch.Post;
import io.jfabric.tools.watch.Site;
import io.jfabric.tools.watch.Wait;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of an exploration: it passes what the simulation, the core and MPI say to its parts. */
final class ExploredRun implements Controller {
  private record Posted(Post post, Step cause) {}

  final Set<Gap> gaps = EnumSet.noneOf(Gap.class);
  private final Search search;
  private final Causality causality = new Causality();
  private final Choices choices;
  private final Sends sends;
  private final Matches matches;
  private final Accesses accesses;
  private final Requests requests = new Requests(causality, gaps);
  private final Polls polls;
  private final Scheduler scheduler;
  private final Map<Integer, List<SteeredDomain>> domainsByRank = new HashMap<>();
  private final Map<Integer, Actor> firstActors = new HashMap<>();
  private final Map<OperationView, Posted> byView = new HashMap<>();
  private final Map<Post, OperationView> views = new HashMap<>();
  private LongSupplier clock = () -> 0;
  private Supplier<Site> here = () -> Site.UNKNOWN;
  private boolean timedOut;

  /** From then on the ranks only unwind, and nothing is held back. */
  private boolean over;

  ExploredRun(Search search, Set<Long> spinningShapes, BooleanSupplier timeIsUp) {
    this.search = search;
    choices = new Choices(search, causality);
    sends = new Sends(search, causality, choices);
    matches = new Matches(causality, choices, sends);
    accesses = new Accesses(causality, choices, gaps);
    polls = new Polls(search, causality, choices, gaps, spinningShapes, () -> clock.getAsLong());
    scheduler =
        new Scheduler(
            causality,
            choices,
            sends,
            matches,
            accesses,
            requests,
            () -> {
              timedOut = timeIsUp.getAsBoolean();
              return timedOut || search.hasDiverged();
            });
  }

  boolean timedOut() {
    return timedOut;
  }

  /** Whether it is an execution of the program, and not one that was cut short. */
  @Override
  public boolean isValid() {
    return !timedOut && !search.hasDiverged() && choices.deferred().isEmpty();
  }

  @Override
  public boolean repeats() {
    return search.repeats();
  }

  boolean withheldSends() {
    return sends.withholdsAny();
  }

  List<Supplier<String>> story() {
    return choices.story();
  }

  @Override
  public void begin(LongSupplier nanos, Supplier<Site> place) {
    clock = nanos;
    here = place;
  }

  @Override
  public Quiescence quiescence() {
    return scheduler;
  }

  @Override
  public void enter(Job job) {
    var _ = job.local(Chooser.Slot.class, () -> new Chooser.Slot(new RankChooser(job.rank())));
  }

  @Override
  public Policy policy(int rank) {
    SteeredDomain domain = new SteeredDomain(rank);
    domainsOf(rank).add(domain);
    return new DomainSteering(domain);
  }

  @Override
  public void faulted(Collection<Integer> killed) {
    gaps.add(Gap.FAULTS);
    for (int rank : killed) {
      domainsOf(rank).forEach(domain -> domain.killed = true);
      firstActors.remove(rank);
    }
  }

  @Override
  public void ended() {
    over = true;
    requests.look();
  }

  @Override
  public void posted(Post post, OperationView view) {
    Actor actor = causality.actor();
    Step cause = causality.now(post.rank);
    byView.put(view, new Posted(post, cause));
    views.put(post, view);
    if (actor.waits == 0) {
      if (firstActors.computeIfAbsent(post.rank, _ -> actor) != actor) {
        gaps.add(Gap.THREADS);
      }
      if (!onlyLooks(view)) {
        actor.act();
      }
    }
    if (post.verb == Verb.SEND) {
      matches.sent(sends.posted(post, view, cause));
    }
  }

  /** An atomic that fetches is found out when it ends. */
  private static boolean onlyLooks(OperationView view) {
    return view.verb() == Verb.READ
        || (view instanceof ReceiveView receive && receive.isPoll())
        || (view instanceof AccessView.OfAtomic atomic && atomic.fetches());
  }

  @Override
  public void completed(Post post, OperationView view, boolean succeeded, long nanos) {
    end(post, succeeded);
  }

  @Override
  public void dropped(Post post) {
    end(post, false);
  }

  private void end(Post post, boolean succeeded) {
    OperationView view = views.remove(post);
    if (view != null) {
      byView.remove(view);
      sends.ended(view);
      matches.ended(view);
      accesses.ended(view, succeeded);
    }
  }

  @Override
  public void waitBegan(Wait wait) {
    var _ = causality.now(wait.rank());
    causality.actor().waits++;
  }

  @Override
  public void waitEnded(Wait wait) {
    Actor actor = causality.actor();
    actor.waits = Math.max(0, actor.waits - 1);
    causality.learn(causality.current());
  }

  private List<SteeredDomain> domainsOf(int rank) {
    return domainsByRank.computeIfAbsent(rank, _ -> new ArrayList<>(1));
  }

  private final class DomainSteering implements Policy, Steering {
    private final SteeredDomain domain;

    DomainSteering(SteeredDomain domain) {
      this.domain = domain;
    }

    @Override
    public Steering steering() {
      return this;
    }

    @Override
    public void opened(Executor executor) {
      domain.executor = executor;
    }

    @Override
    public void posted(Queue queue, ReceiveView view) {
      Posted posted = over ? null : byView.get(view);
      if (posted == null) {
        if (view.isPoll()) {
          queue.refuse(view);
        }
        return;
      }
      if (!domain.adopted) {
        gaps.add(Gap.QUEUES);
      }
      Receive receive = matches.posted(domain, queue, posted.post, view, posted.cause);
      if (!receive.isPoll) {
        return;
      }
      Peek peek = new Peek(receive, matches);
      if (!domain.adopted || !"MPI_Finalize".equals(posted.post.label)) {
        polls.poll(peek);
        return;
      }
      // MPI looks for the messages that nobody received, and not on the program's behalf.
      List<Question.Answer> left = peek.answers();
      if (left.isEmpty()) {
        peek.deny();
      } else {
        peek.answer(left.getFirst().value(), left.getFirst().cause());
      }
    }

    @Override
    public void arrived(Queue queue, Endpoint endpoint, MessageView message) {
      if (!over) {
        matches.arrived(domain, queue, endpoint, message);
      }
    }

    @Override
    public void dropped(Queue queue, MessageView message) {
      if (!over) {
        matches.dropped(domain, queue, message);
      }
    }

    @Override
    public boolean holdsCompletion(OperationView send, Runnable complete) {
      return !over && sends.holdsCompletion(domain, send, complete);
    }

    @Override
    public void hold(AccessView access, Runnable start) {
      Posted posted = over ? null : byView.get(access);
      if (posted != null) {
        if (!domain.adopted) {
          gaps.add(Gap.QUEUES);
        }
        accesses.hold(domain, posted.post, access, posted.cause, start);
      }
    }

    @Override
    public void bypassed(Bypass how) {
      gaps.add(
          switch (how) {
            case DATAGRAM -> Gap.DATAGRAMS;
            case RENDEZVOUS -> Gap.LONG_SENDS;
            case ORDERED_ATOMIC -> Gap.ORDERED_ATOMICS;
          });
    }
  }

  private final class RankChooser implements Chooser {
    private final int rank;
    private @Nullable SteeredDomain domain;
    private BiConsumer<BooleanSupplier, Object> waiter = (_, _) -> {};

    RankChooser(int rank) {
      this.rank = rank;
    }

    @Override
    public void adoptLatestDomain(BiConsumer<BooleanSupplier, Object> waits) {
      domain = domainsOf(rank).getLast();
      domain.adopted = true;
      waiter = waits;
    }

    @Override
    public Ticket started(BooleanSupplier isDone) {
      return requests.started(isDone);
    }

    @Override
    public BitSet report(
        List<? extends @Nullable Ticket> tickets, Quantity quantity, boolean waits, Object label) {
      Requests.Report report =
          requests.report(requireNonNull(domain), tickets, quantity, nameOf(label));
      // Once the run is over, the wait unwinds the thread.
      if (!over && waits) {
        polls.await(report);
      } else if (!over) {
        polls.poll(report);
      }
      while (report.isOpen()) {
        waiter.accept(() -> !report.isOpen(), label);
      }
      return requireNonNull(report.result);
    }

    @Override
    public boolean pollsInVain() {
      return over || polls.pollsInVain();
    }

    @Override
    public void lock(Object key, boolean exclusive, Object label) {
      boolean[] granted = {false};
      if (!over) {
        accesses.lock(
            requireNonNull(domain), key, exclusive, nameOf(label), () -> granted[0] = true);
      }
      while (!granted[0]) {
        waiter.accept(() -> granted[0], label);
      }
    }

    @Override
    public void unlock(Object key) {
      if (!over) {
        accesses.unlock(rank, key);
      }
    }

    private Supplier<String> nameOf(Object label) {
      Site site = here.get();
      return () -> label + " at " + site;
    }
  }
}
