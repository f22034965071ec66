package io.jfabric.core.match;

import static java.util.Objects.requireNonNull;

import io.jfabric.Capability;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.memory.BlockPool;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.observe.Steering;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Brings receives and messages together, for one endpoint or for all that share it. */
public final class ReceiveQueue {
  private static final int SPECIAL =
      OperationDescriptor.PEEK | OperationDescriptor.CLAIM | OperationDescriptor.MULTI_RECEIVE;

  private final ReceiveReports reports;
  private final MessageStore store;
  private final PostedReceives receives;
  private final Deliveries deliveries;
  private final Peeks peeks;
  private final @Nullable Observer observer;
  private final @Nullable SteeredQueue steered;
  private final Owner owner;

  private final int slots;

  /** Why a receive that finds no message fails, once a connection is over. */
  private @Nullable Failure refusal;

  /** The reports are those of receives that end without a message. */
  public ReceiveQueue(
      Owner owner,
      ReceiveReports reports,
      Config config,
      BlockPool blocks,
      WaitList roomWaiters,
      @Nullable Observer observer,
      @Nullable Policy policy,
      long minMultiReceiveBytes) {
    this.reports = reports;
    this.observer = observer;

    slots = config.receiveSlots;
    store = new MessageStore(blocks, config.transmitSlots);
    receives =
        new PostedReceives(
            owner, reports, store, roomWaiters, config.has(Capability.DIRECTED_RECEIVE), policy);
    deliveries = new Deliveries(receives, reports, observer, minMultiReceiveBytes);
    peeks = new Peeks(receives, store, reports, observer);
    this.owner = owner;
    Steering steering = policy == null || config.datagrams ? null : policy.steering();
    steered =
        steering == null
            ? null
            : new SteeredQueue(steering, receives, peeks, this::deliverUnexpected);
  }

  public int postedCount() {
    return receives.count();
  }

  /** The pending receives, oldest first. One that can be cancelled has no message yet. */
  public List<? extends PostedOperation> pending() {
    return receives.select(receive -> true);
  }

  public @Nullable PostedOperation find(long id) {
    return receives.find(id);
  }

  /** Whether a post with these flags finds a slot, and an entry unless it has its own. */
  public boolean hasRoom(int flags, boolean inPlace) {
    return receives.count() < slots && (inPlace || !reports.isFull(flags));
  }

  /** Whether a peek has claimed a message with this context, or waits to. */
  public boolean isClaimContext(@Nullable Object context) {
    return store.isTaken(context);
  }

  public boolean hasClaimedMessage(@Nullable Object context) {
    return store.isClaiming(context);
  }

  /** Posts a checked receive into part of a segment. The source is null for any. */
  public void post(
      MemorySegment buffer,
      long offset,
      long bytes,
      @Nullable Remote source,
      int flags,
      long tag,
      long ignore,
      @Nullable Object context,
      @Nullable InPlaceEntry entry) {
    Receive receive = receives.acquire(entry);
    receive.setBuffer(buffer, offset, bytes);
    receive.describe(flags, tag, ignore, source, context, null);
    start(receive);
  }

  /** The same for any checked receive. */
  public void post(
      OperationDescriptor post, @Nullable Remote source, @Nullable InPlaceEntry entry) {
    Receive receive = receives.acquire(entry);
    receive.describe(post.flags, post.tag, post.ignore, source, post.context, post.label);
    receive.setBuffers(post.buffers);
    start(receive);
  }

  private void start(Receive receive) {
    if (observer != null) {
      observer.posted(receive);
      if (steered != null && steered.post(receives.matcher(receive.isTagged()), receive)) {
        if (receive.posted && !receive.isPoll()) {
          watchSource(receive);
        }
        return;
      }
    }
    Matcher matcher = receives.matcher(receive.isTagged());
    if (receive.has(SPECIAL)) {
      startSpecial(matcher, receive);
      return;
    }
    UnexpectedMessage message = matcher.messageFor(receive);
    if (message == null) {
      matcher.post(receive);
      watchSource(receive);
    } else {
      deliverUnexpected(receive, message);
    }
  }

  private void startSpecial(Matcher matcher, Receive receive) {
    if (receive.isMulti()) {
      startMulti(matcher, receive);
    } else if (receive.has(OperationDescriptor.PEEK)) {
      peeks.start(matcher, receive, matcher.messageFor(receive));
    } else if (receive.has(OperationDescriptor.DISCARD)) {
      peeks.discard(receive, store.takeClaimed(receive.context()));
    } else {
      deliverUnexpected(receive, store.takeClaimed(receive.context()));
    }
    if (receive.posted) {
      watchSource(receive);
    }
  }

  private void startMulti(Matcher matcher, Receive buffer) {
    // Posted first, since a buffer that is not posted is released after its slice.
    matcher.post(buffer);
    while (buffer.posted) {
      UnexpectedMessage message = matcher.messageFor(buffer);
      if (message == null || !deliverUnexpected(buffer, message)) {
        break;
      }
    }
  }

  /** Makes sure that a posted receive fails, and does not hang, if its source is gone or goes. */
  private void watchSource(Receive receive) {
    Remote source = receive.source;
    Failure gone = source == null ? refusal : source.lost();
    if (gone != null) {
      fail(receive, gone);
    } else if (source != null) {
      source.connect();
    }
  }

  /** Returns false if the receive failed instead, and the message is still there. */
  private boolean deliverUnexpected(Receive receive, UnexpectedMessage message) {
    boolean claimed = message.isClaimed();
    boolean delivered = deliveries.deliver(receive, message, message.block, 0);
    if (claimed && !delivered) {
      message.decline(Status.GIVEN_UP);
    }
    if (delivered || claimed) {
      store.free(message);
    }
    return delivered;
  }

  /** Takes a message from a link. */
  void onMessage(Envelope message, MemorySegment payload, long offset) {
    Matcher matcher = receives.matcher(message.isTagged());
    Receive receive;
    // A receive whose arena has been closed fails, and leaves the message to the next.
    do {
      receive = steered == null ? matcher.takeReceiveFor(message.tag, message.remote()) : null;
    } while (receive != null && !deliveries.deliver(receive, message, payload, offset));
    if (receive == null && !message.has(Header.DATAGRAM)) {
      keep(matcher, message, payload, offset);
    }
  }

  private void keep(Matcher matcher, Envelope envelope, MemorySegment payload, long offset) {
    UnexpectedMessage message = store.keep(envelope, payload, offset);
    matcher.store(message);
    if (observer != null) {
      observer.unexpected(requireNonNull(message.source.owner().endpoint()), message);
    }
    if (steered == null) {
      peeks.answerWaiting(matcher, message);
    } else {
      steered.arrived(message);
    }
  }

  void drop(UnexpectedMessage message) {
    store.drop(message);
    if (steered != null) {
      steered.dropped(message);
    }
  }

  public void onContextChanged(long id) {
    receives.onContextChanged(id);
  }

  public boolean cancel(Object context) {
    return receives.cancel(context);
  }

  /** Fails the posted receives, and every later one that finds no message waiting. */
  public void refuse(Failure cause) {
    if (refusal == null) {
      refusal = cause;
    }
    failPosted(receive -> true, cause);
  }

  void failPosted(Remote source, Failure cause) {
    failPosted(receive -> receive.source == source, cause);
  }

  private void failPosted(Predicate<Receive> test, Failure cause) {
    for (Receive receive : receives.select(each -> each.posted && test.test(each))) {
      fail(receive, cause);
    }
  }

  private void fail(Receive receive, Failure cause) {
    if (steered == null || owner.isClosed() || !steered.spares(receive, cause)) {
      receives.fail(receive, cause);
    }
  }
}
