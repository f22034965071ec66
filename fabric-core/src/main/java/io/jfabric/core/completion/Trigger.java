package io.jfabric.core.completion;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.progress.ProgressEngine;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A task that waits for a counter to reach a threshold. Reused. */
public final class Trigger {
  static final Comparator<Trigger> FIRING_ORDER =
      (a, b) ->
          a.threshold == b.threshold
              ? Long.compare(a.sequence, b.sequence)
              : Long.compareUnsigned(a.threshold, b.threshold);

  /** Linked once the threshold has been reached, until the task runs. */
  final Chain.Node<Runnable> due;

  long threshold;
  boolean countsErrors;
  long sequence;

  private @Nullable CoreCounter counter;

  public Trigger(Runnable task) {
    due = new Chain.Node<>(task);
  }

  /** The counter cannot close until {@link #release}. */
  public void arm(CoreCounter counter, long threshold, boolean countsErrors) {
    this.counter = counter;
    this.threshold = threshold;
    this.countsErrors = countsErrors;
    counter.retain();
    counter.arm(this);
  }

  /** Has the task run at the end of the present call, with no counter. */
  public void fireSoon(ProgressEngine engine) {
    engine.trigger(due);
  }

  /** Makes sure that the task does not run. */
  public void cancel() {
    if (due.isLinked()) {
      due.unlink();
    } else if (counter != null) {
      counter.disarm(this);
    }
    release();
  }

  /** Lets go of the counter. The task calls this when it runs. */
  public void release() {
    if (counter != null) {
      counter.releaseUse();
      counter = null;
    }
  }
}
