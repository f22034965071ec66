package io.jfabric.core.transmit;

import io.jfabric.Endpoint;
import io.jfabric.core.collect.Pool;
import io.jfabric.core.completion.CancelIndex;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.Steering;
import io.jfabric.core.peer.PeerTable;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The life of an endpoint's transmits: slots, deferral, cancellation, and exactly one end. */
public final class Transmitter implements Transmit.Tracker {
  private final Owner owner;
  private final PeerTable peers;
  private final TransmitReports reports;
  private final TriggeringCounters triggers;
  private final WaitList roomWaiters;
  private final @Nullable Observer observer;
  private final @Nullable Steering steering;
  private final boolean datagrams;
  private final Pool<Transmit> transmits = new Pool<>();
  private final Pool.FreeList<CounterUpdate> updates = transmits.newFreeList();
  private final CancelIndex<Transmit> cancellable = new CancelIndex<>(transmits);
  private long posts;

  public Transmitter(
      Owner owner,
      PeerTable peers,
      TransmitReports reports,
      TriggeringCounters triggers,
      WaitList roomWaiters,
      @Nullable Observer observer,
      @Nullable Steering steering,
      boolean datagrams) {
    this.owner = owner;
    this.peers = peers;
    this.reports = reports;
    this.triggers = triggers;
    this.roomWaiters = roomWaiters;
    this.observer = observer;
    this.steering = steering;
    this.datagrams = datagrams;
  }

  public <S extends Transmit> Pool.FreeList<S> newFreeList() {
    return transmits.newFreeList();
  }

  public int pendingCount() {
    return transmits.liveCount();
  }

  /** How many transmits have given their slots back. */
  public long endedCount() {
    return posts - transmits.liveCount();
  }

  public @Nullable Transmit find(long id) {
    return transmits.find(id);
  }

  /** The operation that a frame from this channel names, unless it is over. */
  public @Nullable Transmit find(VirtualChannel channel, long id) {
    Transmit operation = transmits.find(id);
    return operation != null && operation.channelIfAny() == channel && operation.isInFlight()
        ? operation
        : null;
  }

  public List<Transmit> select(Predicate<Transmit> test) {
    return PostedOperation.oldestFirst(transmits.select(test));
  }

  /** Takes a described operation that is to go by this channel, and has yet to be submitted. */
  public void accept(Transmit operation, VirtualChannel channel, @Nullable InPlaceEntry entry) {
    operation.setChannel(channel);
    accept(operation, entry);
  }

  private void accept(Transmit operation, @Nullable InPlaceEntry entry) {
    operation.accept(posts++, entry);
    cancellable.posted(operation);
    if (observer != null) {
      observer.posted(operation);
    }
  }

  /** Takes a described operation, and defers or submits it. Returns it if it is in a backlog. */
  public @Nullable Transmit post(
      Transmit operation, OperationDescriptor post, @Nullable InPlaceEntry entry) {
    if (post.trigger != null || post.updatedCounter != null) {
      operation.setStage(Transmit.Stage.DEFERRED);
      accept(operation, entry);
      triggers.arm(operation.trigger(), post);
      return null;
    }
    accept(operation, peers.channelTo(operation.peer()), entry);
    return submit(operation);
  }

  public void postCounterUpdate(
      OperationDescriptor post, CoreCounter counter, @Nullable InPlaceEntry entry) {
    if (updates.isEmpty()) {
      updates.add(new CounterUpdate(this));
    }
    CounterUpdate update = updates.acquire();
    update.describe(post, counter);
    post(update, post, entry);
  }

  /** Starts an accepted operation, now or in its turn. Returns it if it is in a backlog. */
  public @Nullable Transmit submit(Transmit operation) {
    VirtualChannel channel = operation.channel();
    if (channel.refusal() != null) {
      end(operation, channel.refusal());
      return null;
    }
    return channel.submit(operation) ? null : operation;
  }

  @Override
  public void fire(Transmit operation) {
    operation.trigger().release();
    operation.setStage(Transmit.Stage.QUEUED);
    if (operation instanceof CounterUpdate) {
      operation.tryStartOrFail();
    } else {
      operation.setChannel(peers.channelTo(operation.peer()));
      submit(operation);
    }
  }

  /** Takes back a post that has yet to start, as if it had been refused. */
  public void withdraw(Transmit operation) {
    operation.leaveChannel(false);
    if (observer != null) {
      observer.dropped(operation);
    }
    release(operation);
  }

  /** The peer has answered a transmit. */
  public void onDone(
      VirtualChannel channel, long[] header, MemorySegment payload, long offset, int bytes) {
    Status status = Header.statusOf(header);
    Transmit operation = find(channel, header[1]);
    if (operation != null && operation.stage() == Transmit.Stage.FENCED) {
      operation.end(status, 0);
    } else if (operation != null) {
      operation.onDone(status, header[2], payload, offset, bytes);
    }
  }

  public void onContextChanged(Transmit operation) {
    cancellable.posted(operation);
  }

  public boolean cancel(Object context) {
    Transmit oldest = cancellable.oldest(context);
    if (oldest != null) {
      oldest.cancel();
    }
    return oldest != null;
  }

  public void failAll(Predicate<Transmit> test, Failure failure) {
    for (Transmit operation : select(test)) {
      end(operation, failure);
    }
  }

  /** Whether an operation goes by this channel, or will once it is no longer deferred. */
  public boolean isFor(Transmit operation, VirtualChannel channel) {
    return operation.channelIfAny() != null
        ? operation.channelIfAny() == channel
        : !(operation instanceof CounterUpdate) && peers.leadsTo(operation.peer(), channel);
  }

  @Override
  public void end(Transmit operation, @Nullable Failure failure) {
    if (steering != null && operation.stage() == Transmit.Stage.HELD) {
      operation.setStage(Transmit.Stage.SENT);
      reports.ended(operation, null);
      release(operation);
      return;
    }
    if (failure == null && operation.awaitsEarlierMatches() && !datagrams) {
      operation.queryMatches();
      return;
    }
    if (operation.stage() == Transmit.Stage.DEFERRED) {
      operation.trigger().cancel();
    }
    operation.leaveChannel(failure == null);
    if (steering != null && failure == null && holds(steering, operation)) {
      operation.setStage(Transmit.Stage.HELD);
      return;
    }
    reports.ended(operation, failure);
    release(operation);
  }

  private boolean holds(Steering tool, Transmit operation) {
    if (datagrams) {
      tool.bypassed(Steering.Bypass.DATAGRAM);
      return false;
    }
    return operation.verb() == Verb.SEND
        && tool.holdsCompletion(operation, () -> end(operation, null));
  }

  @Override
  public @Nullable Steering steering() {
    return steering;
  }

  /** Gives a slot back without a report. */
  public void release(Transmit operation) {
    operation.clear();
    transmits.release(operation);
    roomWaiters.signalOne();
  }

  @Override
  public @Nullable Endpoint endpoint() {
    return owner.endpoint();
  }
}
