package io.jfabric.testkit.explore;

import static java.util.Objects.requireNonNull;

import io.jfabric.choice.Chooser;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The MPI requests of one run, and the calls that report them. */
final class Requests {
  static final int MAX_SUBSET_MEMBERS = 12;

  private final Causality causality;
  private final Set<Gap> gaps;
  private final Set<Request> unfinished = new LinkedHashSet<>();

  Requests(Causality causality, Set<Gap> gaps) {
    this.causality = causality;
    this.gaps = gaps;
  }

  Chooser.Ticket started(BooleanSupplier isDone) {
    Request request = new Request(isDone);
    unfinished.add(request);
    request.seen = request.isDone();
    return request;
  }

  /** Puts down to the current step whatever has finished since the last look. */
  void look() {
    if (!unfinished.isEmpty()) {
      for (Request request : List.copyOf(unfinished)) {
        var _ = request.isDone();
      }
    }
  }

  Report report(
      SteeredDomain domain,
      List<? extends Chooser.@Nullable Ticket> tickets,
      Chooser.Quantity quantity,
      Supplier<String> call) {
    Map<Integer, Request> active = new LinkedHashMap<>();
    for (int index = 0; index < tickets.size(); index++) {
      if (tickets.get(index) instanceof Request request) {
        active.put(index, request);
      }
    }
    return new Report(domain, active, quantity, call);
  }

  private final class Request implements Chooser.Ticket {
    private final BooleanSupplier probe;
    private final List<Consumer<Step>> watchers = new ArrayList<>(0);

    /** Null until it is done. */
    private @Nullable Step cause;

    /** Whether the program knows that it is done. */
    private boolean seen;

    Request(BooleanSupplier probe) {
      this.probe = probe;
    }

    boolean isDone() {
      if (cause == null && probe.getAsBoolean()) {
        finish(causality.current());
      }
      return cause != null;
    }

    private void finish(Step step) {
      cause = step;
      unfinished.remove(this);
      watchers.forEach(watcher -> watcher.accept(step));
      watchers.clear();
    }

    void whenDone(Consumer<Step> watcher) {
      if (isDone()) {
        watcher.accept(requireNonNull(cause));
      } else {
        watchers.add(watcher);
      }
    }

    @Override
    public void completed() {
      if (cause == null) {
        finish(causality.current());
      }
      causality.learn(requireNonNull(cause));
      causality.actor().act();
    }

    /** Nobody will see when it would have been done, so that may have been at any time. */
    @Override
    public void freed() {
      if (cause == null) {
        finish(causality.root);
      }
      causality.actor().act();
    }

    @Override
    public void cancelling() {
      gaps.add(Gap.CANCELLATION);
      watchers.forEach(watcher -> watcher.accept(causality.root));
      causality.actor().act();
    }
  }

  private record Subject(Map<Integer, Request> requests, Chooser.Quantity quantity) {}

  /** One call of a test or a wait. */
  final class Report implements Question {
    private final SteeredDomain domain;
    private final Map<Integer, Request> active;
    private final Chooser.Quantity quantity;
    private final Supplier<String> call;

    /** The indices to report; null until the call is answered. */
    @Nullable BitSet result;

    private Report(
        SteeredDomain domain,
        Map<Integer, Request> active,
        Chooser.Quantity quantity,
        Supplier<String> call) {
      this.domain = domain;
      this.active = active;
      this.quantity = quantity;
      this.call = call;
    }

    @Override
    public SteeredDomain domain() {
      return domain;
    }

    @Override
    public Object subject() {
      return new Subject(active, quantity);
    }

    @Override
    public List<Answer> answers() {
      BitSet done = new BitSet();
      active.forEach((index, request) -> done.set(index, request.isDone()));
      int[] members = done.stream().toArray();
      List<Answer> answers = new ArrayList<>();
      if (quantity == Chooser.Quantity.ONE) {
        for (int index : members) {
          BitSet one = new BitSet();
          one.set(index);
          answers.add(answerOf(one));
        }
      } else if (quantity == Chooser.Quantity.SOME) {
        int varied = Math.min(members.length, MAX_SUBSET_MEMBERS);
        if (varied < members.length) {
          gaps.add(Gap.SUBSETS);
          answers.add(answerOf(done));
        }
        for (int mask = (1 << varied) - 1; mask > 0; mask--) {
          BitSet subset = new BitSet();
          for (int bit = 0; bit < varied; bit++) {
            subset.set(members[bit], (mask >> bit & 1) != 0);
          }
          answers.add(answerOf(subset));
        }
      } else if (members.length == active.size()) {
        answers.add(answerOf(done));
      }
      return answers;
    }

    private Answer answerOf(BitSet indices) {
      return new Answer(
          indices,
          causality.after(
              membersOf(indices).stream().map(request -> requireNonNull(request.cause)).toList()));
    }

    private List<Request> membersOf(BitSet indices) {
      return indices.stream().mapToObj(index -> requireNonNull(active.get(index))).toList();
    }

    @Override
    public boolean isCertain() {
      return quantity == Chooser.Quantity.ALL
          ? active.values().stream().allMatch(request -> request.seen)
          : active.values().stream().anyMatch(request -> request.seen);
    }

    @Override
    public void watch(Decision decision, List<Answer> known) {
      BitSet offered = new BitSet();
      known.forEach(answer -> offered.or((BitSet) answer.value()));
      active.forEach(
          (index, request) -> {
            if (!offered.get(index)) {
              request.whenDone(cause -> race(decision, cause));
            }
          });
    }

    private void race(Decision decision, Step cause) {
      if (quantity != Chooser.Quantity.ALL || cause == causality.root) {
        decision.race(cause);
      } else if (active.values().stream().allMatch(request -> request.cause != null)) {
        decision.race(answers().getFirst().cause());
      }
    }

    @Override
    public boolean isOpen() {
      return result == null;
    }

    @Override
    public void answer(Object value, Step step) {
      BitSet indices = (BitSet) value;
      membersOf(indices).forEach(request -> request.seen = true);
      result = indices;
    }

    @Override
    public void deny() {
      result = new BitSet();
    }

    @Override
    public String describe(@Nullable Object value) {
      String outcome =
          value instanceof BitSet indices
              ? quantity == Chooser.Quantity.ALL
                  ? "success"
                  : "index "
                      + indices.stream()
                          .mapToObj(Integer::toString)
                          .collect(Collectors.joining(" and "))
              : "nothing yet";
      return "rank " + domain.rank + "'s " + call.get() + " reports " + outcome;
    }
  }
}
