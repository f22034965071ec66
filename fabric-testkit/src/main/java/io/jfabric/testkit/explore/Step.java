package io.jfabric.testkit.explore;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node of one run's happens-before graph. */
final class Step {
  static final long NO_SEND = -1;

  /** Ascends with time, so a step's causes have lower ones. */
  private final int index;

  private final List<Step> causes;

  /** The {@link Send#id} of the send that this step completes. */
  private final long send;

  private VectorClock clock = VectorClock.ZERO;
  private int chain = VectorClock.NONE;
  private @Nullable Object visit;

  Step(int index, long send, List<Step> causes) {
    this.index = index;
    this.send = send;
    this.causes = causes;
    for (Step cause : causes) {
      clock = clock.join(cause.clock);
    }
  }

  /**
   * Makes it quick to tell what depends on this new step, given the lengths of the run's chains.
   */
  Step chained(List<Integer> lengths) {
    chain = clock.chainToExtend(lengths);
    if (chain == lengths.size()) {
      lengths.add(0);
    }
    if (chain != VectorClock.NONE) {
      clock = clock.tick(chain);
      lengths.set(chain, clock.count(chain));
    }
    return this;
  }

  boolean dependsOn(Step earlier) {
    return earlier.chain == VectorClock.NONE
        ? walkBackTo(earlier, _ -> {})
        : clock.count(earlier.chain) >= earlier.clock.count(earlier.chain);
  }

  /** The sends that completed after a step that this one does not depend on, and that it needs. */
  Set<Long> sendsNeededAfter(Step earlier) {
    Set<Long> sends = new HashSet<>();
    walkBackTo(earlier, step -> sends.add(step.send));
    sends.remove(NO_SEND);
    return sends;
  }

  private boolean walkBackTo(Step earlier, Consumer<Step> visitor) {
    Object mark = new Object();
    Deque<Step> open = new ArrayDeque<>();
    for (Step step = this; step != null; step = open.pollLast()) {
      if (step == earlier) {
        return true;
      }
      if (step.index > earlier.index && step.visit != mark) {
        step.visit = mark;
        visitor.accept(step);
        open.addAll(step.causes);
      }
    }
    return false;
  }
}
