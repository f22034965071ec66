package io.jfabric.core;

import io.jfabric.core.config.Config;
import io.jfabric.core.match.ReceiveQueue;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.spi.Scheduler;
import io.jfabric.core.transmit.TransmitReports;
import io.jfabric.core.transmit.Transmitter;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.Verb;
import io.jfabric.log.Loggers;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Decides whether a post that may be refused finds room, and warns when a retry loop starves. */
final class Admission {
  private static final Logger LOG = Loggers.of(Admission.class);

  private final Transmitter transmitter;
  private final TransmitReports reports;
  private final ReceiveQueue receives;
  private final Scheduler clock;
  private final @Nullable Policy policy;
  private final Supplier<String> pending;
  private final int transmitSlots;
  private final long stallNanos;

  /** Since when the slots have been taken, with so many transmits ended. */
  private long refusedSinceNanos;

  private long endedWhenRefused = -1;
  private boolean warned;

  Admission(EndpointParts parts, Config config, Scheduler clock, @Nullable Policy policy) {
    this.clock = clock;
    this.policy = policy;
    transmitter = parts.transmitter;
    reports = parts.transmitReports;
    receives = parts.receives;
    pending = () -> PendingReport.of(parts, config);
    transmitSlots = config.transmitSlots;
    stallNanos = config.stallNanos;
  }

  boolean admitsTransmit(int flags) {
    return hasTransmitRoom(flags, false) && !policyRefuses();
  }

  boolean admitsReceive(int flags) {
    return receives.hasRoom(flags, false) && !policyRefuses();
  }

  boolean admits(OperationDescriptor post) {
    return hasRoom(post, false) && !policyRefuses();
  }

  /** A post that completes in place needs no entry in the queue. */
  boolean hasRoom(OperationDescriptor post, boolean inPlace) {
    return post.verb == Verb.RECEIVE
        ? receives.hasRoom(post.flags, inPlace)
        : hasTransmitRoom(post.flags, inPlace);
  }

  private boolean hasTransmitRoom(int flags, boolean inPlace) {
    if (transmitter.pendingCount() >= transmitSlots) {
      noteSlotsExhausted();
      return false;
    }
    return inPlace || !reports.isFull(flags);
  }

  private boolean policyRefuses() {
    return policy != null && policy.refusesPost();
  }

  /** A loop that retries a post is a wait too, and must not hang without a word either. */
  private void noteSlotsExhausted() {
    long nowNanos = clock.nanoTime();
    if (endedWhenRefused != transmitter.endedCount()) {
      endedWhenRefused = transmitter.endedCount();
      refusedSinceNanos = nowNanos;
    } else if (!warned && stallNanos > 0 && nowNanos - refusedSinceNanos >= stallNanos) {
      warned = true;
      LOG.warn(
          "Posts have been refused for {}.\n{}", Quantities.formatNanos(stallNanos), pending.get());
    }
  }
}
