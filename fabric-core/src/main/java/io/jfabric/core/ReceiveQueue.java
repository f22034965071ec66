package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Capability;
import io.jfabric.core.collect.Pool;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.FastCopy;
import io.jfabric.internal.OperationDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Brings receives and messages together, for one endpoint or for all that share it. */
final class ReceiveQueue {
  /** The flags that {@link #postPlain} can honour. */
  static final int PLAIN_FLAGS =
      OperationDescriptor.TAGGED
          | OperationDescriptor.IGNORE
          | OperationDescriptor.COMPLETION
          | OperationDescriptor.NO_COMPLETION
          | OperationDescriptor.MORE;

  /** Null if the queue is shared. */
  final @Nullable CoreEndpoint owner;

  final MessageStore store;
  final Deliveries deliveries;

  private final CoreDomain domain;
  private final ReceiveReports reports;
  private final Peeks peeks;
  private final int slots;
  private final boolean directed;
  private final boolean hasShortPath;
  private final WaitList roomWaiters;
  private final Pool<Receive> receives = new Pool<>(() -> new Receive(this));
  private final CancelIndex<Receive> cancellable =
      new CancelIndex<>(receives, receive -> receive.node.isLinked());

  /** All newer than those in the pool. No stored message suits any of them. */
  private final FreshReceives fresh = new FreshReceives();

  private @Nullable Matcher tagged;
  private @Nullable Matcher untagged;
  private long posts;

  /** The reports are those of receives that end without a message. */
  ReceiveQueue(
      CoreDomain domain,
      @Nullable CoreEndpoint owner,
      ReceiveReports reports,
      long minMultiReceiveBytes) {
    this.domain = domain;
    this.owner = owner;
    this.reports = reports;
    directed = domain.config.has(Capability.DIRECTED_RECEIVE);
    hasShortPath =
        owner != null && domain.observer == null && !domain.config.has(Capability.SOURCE_ERROR);
    roomWaiters = domain.waits.forRoom;
    slots = domain.config.receiveSlots;
    store = new MessageStore(domain.blocks, domain.config.transmitSlots);
    deliveries = new Deliveries(domain, this, reports, minMultiReceiveBytes);
    peeks = new Peeks(domain, this, reports);
  }

  int postedCount() {
    return receives.liveCount() + fresh.count();
  }

  List<Receive> select(Predicate<Receive> test) {
    settle();
    return PostedOperation.oldestFirst(receives.select(test));
  }

  /** Whether a post with these flags would be accepted. A blocking call needs no entry. */
  boolean hasRoom(int flags, boolean blocking) {
    return postedCount() < slots && (blocking || !reports.isFull(flags));
  }

  /** A receive into one buffer, with plain flags, checked already. The source is null for any. */
  void postPlain(
      MemorySegment buffer,
      long offset,
      long bytes,
      @Nullable CorePeer source,
      int flags,
      long tag,
      long ignore,
      @Nullable Object context,
      @Nullable Object label) {
    Remote sender = senderOf(source);
    if (!staysFresh(sender, flags, tag, ignore)) {
      settle();
      Receive receive = acquire(flags, tag, ignore, context);
      receive.buffers.add(buffer, offset, bytes);
      receive.label = label;
      start(receive, sender);
      return;
    }
    FreshReceives.Slot slot = fresh.append();
    slot.segment = buffer;
    slot.offset = offset;
    slot.lengthBytes = bytes;
    slot.flags = flags;
    slot.tag = tag;
    slot.ignore = ignore;
    // Storing a reference costs a collector barrier.
    if (slot.source != sender) {
      slot.source = sender;
    }
    if (context != null) {
      slot.context = context;
    }
    if (label != null) {
      slot.label = label;
    }
  }

  /** The short path is for a receive that has nothing to do but wait for its message. */
  private boolean staysFresh(@Nullable Remote sender, int flags, long tag, long ignore) {
    Matcher matcher = (flags & OperationDescriptor.TAGGED) != 0 ? tagged : untagged;
    return hasShortPath
        && requireNonNull(owner).refusal() == null
        && (sender == null || (sender.channel != null && sender.lost == null))
        && (matcher == null || !matcher.mayHaveMessage(tag, ignore, sender));
  }

  private @Nullable Remote senderOf(@Nullable CorePeer source) {
    return source == null || !directed ? null : requireNonNull(owner).peers.remote(source);
  }

  /** Makes the fresh receives ordinary ones. All but the short paths start with this. */
  private void settle() {
    while (fresh.count() > 0) {
      FreshReceives.Slot slot = fresh.oldest();
      Receive receive = acquire(slot.flags, slot.tag, slot.ignore, slot.context);
      receive.buffers.add(requireNonNull(slot.segment), slot.offset, slot.lengthBytes);
      receive.label = slot.label;
      receive.source = slot.source;
      matcher(receive.isTagged()).post(receive);
      fresh.remove(slot);
    }
  }

  /** The general form, checked already. */
  void post(OperationDescriptor post, @Nullable CorePeer source, @Nullable OperationWaiter waiter) {
    settle();
    Receive receive = acquire(post.flags, post.tag, post.ignore, post.context);
    receive.buffers.addAll(post.buffers);
    receive.label = post.label;
    if (waiter != null) {
      waiter.follow(receive);
    }
    start(receive, senderOf(source));
  }

  private Receive acquire(int flags, long tag, long ignore, @Nullable Object context) {
    Receive receive = receives.acquire();
    receive.flags = flags;
    receive.tag = tag;
    receive.ignore = ignore;
    receive.context = context;
    receive.postNumber = posts++;
    receive.reports = reports.reportsSuccess(flags);
    cancellable.posted(receive);
    return receive;
  }

  private void start(Receive receive, @Nullable Remote sender) {
    receive.source = sender;
    if (domain.observer != null) {
      domain.observer.posted(receive);
    }
    if (receive.has(
        OperationDescriptor.PEEK | OperationDescriptor.CLAIM | OperationDescriptor.MULTI_RECEIVE)) {
      startSpecial(receive);
      return;
    }
    Matcher matcher = matcher(receive.isTagged());
    StoredMessage message = matcher.messageFor(receive, domain.policy);
    if (message == null) {
      await(matcher, receive);
    } else {
      deliverStored(receive, message);
    }
  }

  private void startSpecial(Receive receive) {
    Matcher matcher = matcher(receive.isTagged());
    if (receive.isMulti()) {
      startMulti(matcher, receive);
    } else if (receive.has(OperationDescriptor.PEEK)) {
      peeks.start(matcher, receive);
    } else if (receive.has(OperationDescriptor.DISCARD)) {
      peeks.discard(receive, store.takeClaimed(receive.context));
    } else {
      deliverStored(receive, store.takeClaimed(receive.context));
    }
  }

  private void startMulti(Matcher matcher, Receive buffer) {
    // Linked first, since a buffer that is not linked is released after its slice.
    matcher.post(buffer);
    while (buffer.node.isLinked()) {
      StoredMessage message = matcher.messageFor(buffer, domain.policy);
      if (message == null || !deliverStored(buffer, message)) {
        break;
      }
    }
    if (buffer.node.isLinked()) {
      watchSource(buffer);
    }
  }

  /** Leaves a receive posted for its message. */
  void await(Matcher matcher, Receive receive) {
    matcher.post(receive);
    watchSource(receive);
  }

  /** Makes sure that the receive fails, and does not hang, if its source is gone or goes. */
  private void watchSource(Receive receive) {
    if (owner != null) {
      owner.watch(receive);
    }
  }

  /** Returns false if the receive failed instead, and the message is still there. */
  private boolean deliverStored(Receive receive, StoredMessage message) {
    boolean claimed = message.isClaimed();
    boolean delivered = deliveries.deliver(receive, message, message.block, 0);
    if (claimed && !delivered && message.announced) {
      message.channel.outbox.sendDone(message.sendId, Status.GIVEN_UP, 0);
    }
    if (delivered || claimed) {
      store.free(message);
    }
    return delivered;
  }

  /**
   * The short path: a whole message that is for the oldest fresh receive, and fits it.
   *
   * @return false if nothing was done, and {@link #onMessage} must take the message
   */
  boolean tryDeliverFresh(
      Remote sender,
      int frameFlags,
      long tag,
      long data,
      MemorySegment payload,
      long offset,
      int bytes) {
    if (fresh.count() == 0) {
      return false;
    }
    FreshReceives.Slot slot = fresh.oldest();
    boolean isTagged = (frameFlags & Header.TAGGED) != 0;
    if (!slot.takes(isTagged, tag, sender)
        || bytes > slot.lengthBytes
        || (receives.liveCount() > 0 && matcher(isTagged).receiveFor(tag, sender) != null)) {
      return false;
    }
    try {
      FastCopy.copy(payload, offset, requireNonNull(slot.segment), slot.offset, bytes);
    } catch (IllegalStateException arenaClosed) {
      return false;
    }
    reports.receivedFresh(slot, sender, frameFlags, tag, data, bytes);
    fresh.remove(slot);
    roomWaiters.signalOne();
    return true;
  }

  /** Takes a message from a link. The payload counts only if it is not announced. */
  void onMessage(Envelope message, MemorySegment payload, long offset) {
    settle();
    Matcher matcher = matcher(message.isTagged());
    Receive receive;
    // A receive whose arena has been closed fails, and leaves the message to the next.
    do {
      receive = matcher.receiveFor(message.tag, message.channel.remote);
    } while (receive != null && !deliveries.deliver(receive, message, payload, offset));
    if (receive == null && !message.has(Header.DATAGRAM)) {
      keep(matcher, message, payload, offset);
    }
  }

  private void keep(Matcher matcher, Envelope envelope, MemorySegment payload, long offset) {
    StoredMessage message = store.keep(envelope, payload, offset);
    matcher.store(message);
    if (message.announced && message.has(Header.WANTS_DONE)) {
      message.channel.outbox.sendControl(
          domain.header.start(FrameKind.UNEXPECTED, 0).word(message.sendId));
    }
    if (domain.observer != null) {
      domain.observer.unexpected(message.channel.endpoint, message);
    }
    peeks.answerWaiting(matcher, message);
  }

  boolean cancel(Object context) {
    settle();
    Receive oldest = cancellable.oldest(context);
    if (oldest != null) {
      fail(oldest, Failure.CANCELLED);
    }
    return oldest != null;
  }

  /**
   * Ends a receive that has no message. A multi-receive buffer waits for its slices to land first.
   */
  void fail(Receive receive, Failure failure) {
    if (receive.has(OperationDescriptor.PEEK) && receive.has(OperationDescriptor.CLAIM)) {
      store.unreserve(requireNonNull(receive.context));
    }
    receive.node.unlink();
    if (receive.inflows > 0) {
      receive.failure = failure;
    } else {
      reports.failed(receive, failure);
      release(receive);
    }
  }

  /** Fails the posted receives that pass the test. */
  void failPosted(Predicate<Receive> test, Failure failure) {
    select(receive -> receive.node.isLinked() && test.test(receive))
        .forEach(receive -> fail(receive, failure));
  }

  void abandon(Receive receive) {
    if (receive.node.isLinked()) {
      fail(receive, Failure.CANCELLED);
    } else {
      requireNonNull(owner).flows.giveUp(receive);
    }
  }

  void release(Receive receive) {
    Remote source = receive.source;
    receive.clear();
    receives.release(receive);
    if (source != null && source.channel == null) {
      requireNonNull(owner).peers.forgetIfIdle(source);
    }
    roomWaiters.signalOne();
  }

  private Matcher matcher(boolean forTagged) {
    Matcher matcher = forTagged ? tagged : untagged;
    return matcher != null ? matcher : newMatcher(forTagged);
  }

  private Matcher newMatcher(boolean forTagged) {
    Matcher matcher = new Matcher(directed);
    if (forTagged) {
      tagged = matcher;
    } else {
      untagged = matcher;
    }
    return matcher;
  }
}
