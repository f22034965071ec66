package io.jfabric.core.transmit;

import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.completion.Trigger;
import io.jfabric.core.peer.Port;
import io.jfabric.core.progress.ProgressEngine;
import io.jfabric.internal.OperationDescriptor;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The counters that trigger an endpoint's operations. A wait on one must poll that endpoint too.
 */
public final class TriggeringCounters {
  private final Port port;
  private final ProgressEngine engine;
  private final Set<CoreCounter> counters = new LinkedHashSet<>(0);
  private int countAtLastSweep;

  public TriggeringCounters(Port port, ProgressEngine engine) {
    this.port = port;
    this.engine = engine;
  }

  /**
   * Has a deferred operation start at its threshold or, if it has none, at the end of this call.
   */
  void arm(Trigger trigger, OperationDescriptor post) {
    if (!(post.trigger instanceof CoreCounter counter)) {
      trigger.fireSoon(engine);
      return;
    }
    if (counters.add(counter)) {
      counter.progressSet().addPoller(port);
      forgetClosed();
    }
    trigger.arm(counter, post.threshold, post.thresholdCountsErrors);
  }

  /**
   * Sweeps whenever the set has doubled, so that a counter for each collective does not pile up.
   */
  private void forgetClosed() {
    if (counters.size() > 2 * countAtLastSweep) {
      counters.removeIf(CoreCounter::isClosed);
      countAtLastSweep = counters.size();
    }
  }

  public void close() {
    counters.forEach(counter -> counter.progressSet().removePoller(port));
  }
}
