package io.jfabric.testkit.explore;

import static java.util.Objects.requireNonNull;

import io.jfabric.AtomicOperator;
import io.jfabric.core.observe.AccessView;
import io.jfabric.core.observe.OperationView;
import io.jfabric.internal.Verb;
import io.jfabric.sim.observe.Quiescence;
import io.jfabric.tools.watch.Post;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Orders one run's remote accesses and locks. Each atomic and each lock is a choice between going
 * now and sleeping until one that conflicts with it has gone. Plain reads and writes go in turn.
 */
final class Accesses {
  /** Further back, a missed dependence is unlikely, and would cost only a run. */
  private static final int MAX_CAUSES = 8;

  /** The kind of all that only read, and of shared locks. */
  private static final Object READING = new Object();

  private record Region(int rank, long key) {}

  private record Repetition(long site, Resource resource, long offset) {}

  /** A region or a lock. */
  private static final class Resource {
    final Set<Access> pending = new LinkedHashSet<>();
    final List<Access> history = new ArrayList<>();
    final List<Access> holders = new ArrayList<>(0);
  }

  private final Causality causality;
  private final Choices choices;
  private final Set<Gap> gaps;
  private final Map<Object, Resource> resources = new HashMap<>();
  private final Map<OperationView, Access> byView = new HashMap<>();
  private final Deque<Access> plain = new ArrayDeque<>();

  Accesses(Causality causality, Choices choices, Set<Gap> gaps) {
    this.causality = causality;
    this.choices = choices;
    this.gaps = gaps;
  }

  void hold(SteeredDomain domain, Post post, AccessView view, Step cause, Runnable start) {
    Access access =
        new Access(
            domain, resource(new Region(post.peer, view.key())), cause, post::toString, start);
    access.start = view.remoteOffset();
    access.end = access.start + view.lengthBytes();
    byView.put(view, access);
    if (view instanceof AccessView.OfAtomic atomic) {
      access.kind = kindOf(atomic);
      if (atomic.fetches()) {
        access.noteRepetition();
      }
      contend(access);
      return;
    }
    gaps.add(Gap.PLAIN_ACCESS);
    access.isPlain = true;
    if (post.verb == Verb.READ) {
      access.noteRepetition();
      access.changedNothing();
    }
    if (access.isStalled()) {
      choices.open(access);
    } else {
      plain.add(access);
    }
  }

  void ended(OperationView view, boolean succeeded) {
    Access access = byView.remove(view);
    if (access == null) {
      return;
    }
    access.gone = true;
    access.resource.pending.remove(access);
    if (succeeded && view instanceof AccessView.OfAtomic atomic && atomic.fetches()) {
      if (atomic.changedTarget()) {
        access.actor.act();
      } else {
        access.changedNothing();
      }
    }
  }

  /** Runs an action once a rank has a lock. */
  void lock(
      SteeredDomain domain,
      Object key,
      boolean exclusive,
      Supplier<String> name,
      Runnable granted) {
    Access access = new Access(domain, resource(key), causality.now(domain.rank), name, granted);
    access.end = 1;
    access.kind = exclusive ? null : READING;
    access.isLock = true;
    access.noteRepetition();
    contend(access);
  }

  void unlock(int rank, Object key) {
    List<Access> holders = resource(key).holders;
    Access access =
        holders.stream().filter(holder -> holder.domain.rank == rank).findFirst().orElseThrow();
    holders.remove(access);
    access.effect = causality.after(access.effect, causality.now(rank));
    if (access.actor.actions == access.actionsBefore && access.actor.reads > access.readsBefore) {
      access.changedNothing();
    }
  }

  /** Starts the oldest plain read or write, and returns its rank. */
  int startPlain() {
    for (Access access = plain.poll(); access != null; access = plain.poll()) {
      if (!access.gone && !access.domain.killed) {
        causality.begin(causality.after(access.cause), access.domain.rank);
        access.domain.executor.execute(access.action);
        return access.domain.rank;
      }
    }
    return Quiescence.PASS;
  }

  /** Equal for atomics that commute; null for one that commutes with none. */
  private static @Nullable Object kindOf(AccessView.OfAtomic atomic) {
    AtomicOperator operator = atomic.operator();
    if (operator == AtomicOperator.READ) {
      return READING;
    }
    boolean rounds =
        atomic.type().isFloating()
            && (operator == AtomicOperator.SUM || operator == AtomicOperator.PRODUCT);
    return atomic.fetches() || operator == AtomicOperator.WRITE || rounds
        ? null
        : List.of(operator, atomic.type(), atomic.remoteOffset() % atomic.type().byteSize());
  }

  private void contend(Access access) {
    if (!access.isStalled()) {
      access.resource.history.forEach(earlier -> earlier.race(access));
    }
    access.resource.pending.add(access);
    choices.open(access);
  }

  private Resource resource(Object key) {
    return resources.computeIfAbsent(key, _ -> new Resource());
  }

  private final class Access extends ChoicePoint {
    final Resource resource;
    final Step cause;
    final Supplier<String> name;
    final Runnable action;
    final Actor actor = causality.actor();
    final long actionsBefore = actor.actions;
    final long readsBefore = actor.reads;
    long start;
    long end;
    @Nullable Object kind;
    boolean isLock;
    boolean isPlain;
    boolean gone;
    boolean changes = true;

    /** What the next one that conflicts depends on. */
    Step effect = causality.root;

    private @Nullable Repetition repetition;

    /** If it repeats one that changed nothing, the length of the history after that one. */
    private @Nullable Integer idleSince;

    private int historyAfter;
    private @Nullable Decision decision;

    /**
     * Itself, and the sleepers and polls that could have gone before it once something woke them.
     */
    private final List<Access> rivals = new ArrayList<>(1);

    Access(
        SteeredDomain domain,
        Resource resource,
        Step cause,
        Supplier<String> name,
        Runnable action) {
      super(domain);
      this.resource = resource;
      this.cause = cause;
      this.name = name;
      this.action = action;
    }

    void noteRepetition() {
      repetition = new Repetition(Actor.callSite(), resource, start);
      idleSince = actor.idleReads.get(repetition);
      if (isStalled()) {
        gaps.add(Gap.POLLING);
      }
    }

    void changedNothing() {
      changes = false;
      actor.reads++;
      actor.idleReads.put(requireNonNull(repetition), historyAfter);
    }

    /** Whether it polls a place that nothing has changed since its last look. */
    boolean isStalled() {
      return idleSince != null
          && (isPlain
              || resource.history.subList(idleSince, resource.history.size()).stream()
                  .noneMatch(other -> other.changes && overlaps(other)));
    }

    private boolean overlaps(Access other) {
      return start < other.end && other.start < end;
    }

    private boolean conflictsWith(Access other) {
      return overlaps(other) && (kind == null || !kind.equals(other.kind));
    }

    private boolean isLockedOut() {
      return resource.holders.stream().anyMatch(this::conflictsWith);
    }

    void race(Access other) {
      for (Access rival : rivals) {
        if (other.conflictsWith(rival)) {
          requireNonNull(decision).race(other.cause);
          return;
        }
      }
    }

    @Override
    List<Option> options() {
      if (isLockedOut() || isStalled()) {
        return List.of();
      }
      List<Step> causes = new ArrayList<>(List.of(cause));
      for (Access earlier : resource.history.reversed()) {
        if (conflictsWith(earlier) && causes.add(earlier.effect) && causes.size() > MAX_CAUSES) {
          break;
        }
      }
      Supplier<String> words =
          () ->
              "rank "
                  + domain.rank
                  + "'s "
                  + name.get()
                  + (isLock ? " gets the lock" : " is applied");
      return List.of(new Option(this, causality.after(causes), words, _ -> go()));
    }

    @Override
    void decided(Decision made, List<Option> options) {
      decision = made;
      effect = made.step();
      resource.pending.remove(this);
      rivals.add(this);
      for (int i = 0; i < rivals.size(); i++) {
        for (Access other : resource.pending) {
          if ((choices.deferred().contains(other) || other.isStalled())
              && other.conflictsWith(rivals.get(i))
              && !rivals.contains(other)) {
            rivals.add(other);
          }
        }
      }
      for (Access other : resource.pending) {
        if (!choices.deferred().contains(other) && !other.isStalled()) {
          race(other);
        } else if (conflictsWith(other)) {
          choices.resolve(other, effect);
        }
      }
      resource.history.add(this);
    }

    private void go() {
      resource.pending.remove(this);
      historyAfter = resource.history.size();
      if (isLock) {
        resource.holders.add(this);
      }
      action.run();
    }

    @Override
    boolean isGone() {
      return gone;
    }

    @Override
    boolean canGiveUp() {
      return isStalled() && !isLockedOut();
    }

    @Override
    void giveUp() {
      go();
    }
  }
}
