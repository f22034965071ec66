package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.CompletionLevel;
import io.jfabric.core.collect.Pool;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.Verb;
import io.jfabric.log.Loggers;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The life of an endpoint's transmits: slots, deferral, the start, cancellation, and exactly one
 * end.
 */
final class Transmitter {
  private static final Logger LOG = Loggers.of(Transmitter.class);
  private static final int SILENT_INJECT =
      OperationDescriptor.INJECT | OperationDescriptor.NO_COMPLETION;

  private final CoreEndpoint endpoint;
  private final CoreDomain domain;
  private final TransmitReports reports;
  private final Pool<Transmit> transmits;
  private final CancelIndex<Transmit> cancellable;
  private final Set<CoreCounter> triggeringCounters = new LinkedHashSet<>(0);
  private long queuedInjectId;
  private long refusedSinceNanos;
  private int countersAtLastSweep;
  private boolean refusing;
  private boolean warnedOfStarvation;

  Transmitter(CoreEndpoint endpoint, TransmitReports reports) {
    this.endpoint = endpoint;
    this.domain = endpoint.domain;
    this.reports = reports;
    transmits = new Pool<>(() -> new Transmit(endpoint));
    cancellable = new CancelIndex<>(transmits, Transmitter::isCancellable);
  }

  int pendingCount() {
    return transmits.liveCount();
  }

  @Nullable Transmit find(long id) {
    return transmits.find(id);
  }

  /** The operation that a frame from this channel names, unless it is over. */
  @Nullable Transmit find(Channel channel, long id) {
    Transmit operation = transmits.find(id);
    return operation != null && operation.channel == channel && operation.inFlight
        ? operation
        : null;
  }

  List<Transmit> select(Predicate<Transmit> test) {
    return PostedOperation.oldestFirst(transmits.select(test));
  }

  /** Whether a post with these flags would be accepted. A blocking call needs no entry. */
  boolean hasRoom(int flags, boolean blocking) {
    if (transmits.liveCount() >= domain.config.transmitSlots) {
      noteSlotsExhausted();
      return false;
    }
    return blocking || !reports.isFull(flags);
  }

  /** A loop that retries a post is a wait too, and must not hang without a word either. */
  private void noteSlotsExhausted() {
    long nowNanos = domain.scheduler.nanoTime();
    long stallNanos = domain.config.stallNanos;
    if (!refusing) {
      refusing = true;
      refusedSinceNanos = nowNanos;
    } else if (!warnedOfStarvation
        && stallNanos > 0
        && nowNanos - refusedSinceNanos >= stallNanos) {
      warnedOfStarvation = true;
      LOG.warn(
          "Posts have been refused for {}.\n{}",
          Quantities.formatNanos(stallNanos),
          PendingReport.of(endpoint));
    }
  }

  /**
   * Accepts a checked post that there is room for.
   *
   * @param mayRefuse whether to turn down an inject that cannot leave at once
   * @return false if it did so
   */
  boolean post(
      OperationDescriptor post,
      @Nullable CorePeer peer,
      @Nullable OperationWaiter waiter,
      boolean mayRefuse) {
    Transmit operation = acquire(post.flags, peer);
    try {
      operation.describe(post, requireNonNull(post.verb));
    } catch (IllegalStateException arenaClosedMeanwhile) {
      release(operation);
      throw arenaClosedMeanwhile;
    }
    cancellable.posted(operation);
    operation.level = post.has(OperationDescriptor.LEVEL) ? post.level : endpoint.level;
    if (waiter != null) {
      waiter.follow(operation);
    }
    if (post.trigger != null || post.updatedCounter != null) {
      defer(operation, post);
      return true;
    }
    Channel channel = endpoint.channelTo(peer);
    operation.channel = channel;
    observePost(operation);
    if (submit(operation) || (post.flags & SILENT_INJECT) != SILENT_INJECT) {
      return true;
    }
    if (!mayRefuse) {
      queuedInjectId = operation.id();
    } else if (channel.link.isReady() && !channel.awaitsReceives()) {
      // Nothing would tell the caller that this inject still needs progress, so it is not taken.
      withdraw(operation);
      return false;
    }
    return true;
  }

  /** The id of the inject that the last post had to queue, or 0. Asking forgets it. */
  long takeQueuedInject() {
    long id = queuedInjectId;
    queuedInjectId = 0;
    return id;
  }

  /** The operation with this id, while it has yet to start. */
  @Nullable Transmit findQueued(long id) {
    Transmit operation = transmits.find(id);
    return operation != null && operation.stage == Transmit.Stage.QUEUED ? operation : null;
  }

  /** Takes back a post that has yet to start, as if it had been refused. */
  void withdraw(Transmit operation) {
    operation.node.unlink();
    if (domain.observer != null) {
      domain.observer.dropped(operation);
    }
    release(operation);
  }

  /** Takes a slot for a send whose frame the link has accepted but not yet transmitted. */
  void awaitTransmission(
      Channel channel, int flags, long tag, long bytes, @Nullable Object context) {
    Transmit operation = acquire(flags, channel.remote.peer);
    operation.verb = Verb.SEND;
    operation.flags = flags;
    operation.tag = tag;
    operation.lengthBytes = bytes;
    operation.context = context;
    operation.channel = channel;
    channel.order.started(operation, false);
    channel.outbox.finishWhenTransmitted(operation, Link.Outcome.ACCEPTED);
  }

  private Transmit acquire(int flags, @Nullable CorePeer peer) {
    Transmit operation = transmits.acquire();
    operation.postNumber = domain.nextPostNumber();
    operation.reports = reports.reportsSuccess(flags);
    operation.peer = peer;
    return operation;
  }

  private void observePost(Transmit operation) {
    if (domain.observer != null) {
      domain.observer.posted(operation);
    }
  }

  private void defer(Transmit operation, OperationDescriptor post) {
    operation.stage = Transmit.Stage.DEFERRED;
    if (post.updatedCounter instanceof CoreCounter updated) {
      operation.updatedCounter = updated;
      operation.counterOperand = post.counterOperand;
      operation.reports = post.has(OperationDescriptor.COMPLETION);
      updated.deferredUses++;
    }
    observePost(operation);
    if (post.trigger instanceof CoreCounter trigger) {
      operation.trigger = trigger;
      operation.threshold = post.threshold;
      operation.thresholdCountsErrors = post.thresholdCountsErrors;
      trigger.deferredUses++;
      if (triggeringCounters.add(trigger)) {
        trigger.progress.addPort(endpoint.port);
        forgetClosedCounters();
      }
      trigger.arm(operation);
    } else {
      domain.triggers.makeDue(operation);
    }
  }

  /**
   * Sweeps whenever the set has doubled, so that a counter for each collective does not pile up.
   */
  private void forgetClosedCounters() {
    if (triggeringCounters.size() > 2 * countersAtLastSweep) {
      triggeringCounters.removeIf(counter -> counter.closed);
      countersAtLastSweep = triggeringCounters.size();
    }
  }

  /** Starts a deferred operation. */
  void fire(Transmit operation) {
    CoreCounter updated = operation.updatedCounter;
    releaseCounters(operation);
    if (updated != null) {
      updated.apply(operation.verb, operation.counterOperand);
      end(operation, null);
    } else {
      operation.channel = endpoint.channelTo(operation.peer);
      submit(operation);
    }
  }

  /** Returns false if the operation waits in its channel's backlog. */
  private boolean submit(Transmit operation) {
    Failure lost = operation.channel().remote.lost;
    Failure refusal = lost != null ? lost : endpoint.refusal();
    if (refusal != null) {
      end(operation, refusal);
      return true;
    }
    return operation.channel().outbox.submit(operation);
  }

  /**
   * Starts an operation whose turn it is, or fails it. Returns false if it must try again later.
   */
  boolean tryStart(Transmit operation) {
    try {
      return operation.verb == Verb.SEND
          ? endpoint.sender.tryStart(operation)
          : endpoint.initiator.tryStart(operation);
    } catch (IllegalStateException e) {
      if (operation.buffersAreAlive()) {
        throw e;
      }
      end(operation, Failure.BUFFER_CLOSED);
      return true;
    }
  }

  /** Takes an operation out of its backlog, now that the link has some of it. */
  void started(Transmit operation, Transmit.Stage stage, boolean bypassesFrames) {
    operation.node.unlink();
    operation.stage = stage;
    if (!operation.inFlight) {
      operation.channel().order.started(operation, bypassesFrames);
    }
  }

  void onUnexpected(Channel channel, long sendId) {
    Transmit send = find(channel, sendId);
    if (send != null) {
      channel.order.setLanding(send, false);
    }
  }

  void onDone(Channel channel, long[] header, MemorySegment payload, long offset, int bytes) {
    Status status = Header.statusOf(header);
    Transmit operation = find(channel, header[1]);
    if (operation == null) {
      return;
    }
    if (operation.stage == Transmit.Stage.FENCED) {
      end(operation, status, 0);
    } else if (operation.verb == Verb.ATOMIC && status == Status.OK) {
      endpoint.initiator.onAtomicApplied(operation, payload, offset, bytes);
    } else if (operation.verb == Verb.READ && status == Status.OK && operation.lengthBytes > 0) {
      throw new MalformedFrameException("it ended a read without its bytes");
    } else {
      end(operation, status, header[2]);
    }
  }

  boolean cancel(Object context) {
    Transmit oldest = cancellable.oldest(context);
    if (oldest == null) {
      return false;
    }
    if (oldest.stage == Transmit.Stage.ANNOUNCED) {
      endpoint.sender.retract(oldest);
    } else {
      end(oldest, Failure.CANCELLED);
    }
    return true;
  }

  private static boolean isCancellable(Transmit operation) {
    return !operation.inFlight || operation.stage == Transmit.Stage.ANNOUNCED;
  }

  void failAll(Predicate<Transmit> test, Failure failure) {
    select(test).forEach(operation -> end(operation, failure));
  }

  void end(Transmit operation, Status status, long detail) {
    end(operation, status == Status.OK ? null : Failure.of(status, detail));
  }

  /** The one way out: undoes whatever the operation had begun, and reports it. */
  void end(Transmit operation, @Nullable Failure failure) {
    if (failure == null && awaitsEarlierMatches(operation)) {
      operation.stage = Transmit.Stage.FENCED;
      operation.node.unlink();
      endpoint.flows.detach(operation);
      operation
          .channel()
          .outbox
          .sendControl(
              domain
                  .header
                  .start(FrameKind.MATCH_QUERY, 0)
                  .word(operation.id())
                  .word(operation.sendsBefore));
      return;
    }
    if (operation.stage == Transmit.Stage.DEFERRED) {
      if (operation.trigger != null && !operation.node.isLinked()) {
        operation.trigger.disarm(operation);
      }
      releaseCounters(operation);
    }
    operation.node.unlink();
    if (operation.inFlight) {
      Channel channel = operation.channel();
      channel.order.ended(operation, failure == null);
      channel.outbox.letPass(operation);
      endpoint.flows.detach(operation);
      if (operation.pullKey != 0) {
        domain.device.withdraw(operation.pullKey);
        operation.pullKey = 0;
      }
    }
    reports.ended(operation, failure);
    release(operation);
  }

  /** A fenced operation's completion means that the earlier ones have reached its level. */
  private boolean awaitsEarlierMatches(Transmit operation) {
    return operation.has(OperationDescriptor.FENCE)
        && operation.level == CompletionLevel.MATCH
        && operation.inFlight
        && operation.stage != Transmit.Stage.FENCED
        && operation.sendsBefore > 0
        && !domain.config.datagrams;
  }

  private static void releaseCounters(Transmit operation) {
    if (operation.trigger != null) {
      operation.trigger.deferredUses--;
      operation.trigger = null;
    }
    if (operation.updatedCounter != null) {
      operation.updatedCounter.deferredUses--;
      operation.updatedCounter = null;
    }
  }

  private void release(Transmit operation) {
    operation.clear();
    transmits.release(operation);
    refusing = false;
    domain.waits.forRoom.signalOne();
  }

  /** Leaves the progress sets of the counters that have triggered operations here. */
  void close() {
    triggeringCounters.forEach(counter -> counter.progress.removePort(endpoint.port));
  }
}
