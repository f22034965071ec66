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

  private @Nullable Object visit;

  Step(int index, long send, List<Step> causes) {
    this.index = index;
    this.send = send;
    this.causes = causes;
  }

  boolean dependsOn(Step earlier) {
    return walkBackTo(earlier, _ -> {});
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
