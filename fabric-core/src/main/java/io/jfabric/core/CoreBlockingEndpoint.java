package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.BlockingEndpoint;
import io.jfabric.Completion;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.core.check.Misuse;
import io.jfabric.core.completion.EntryWaits;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.progress.CoreProgressSet;
import io.jfabric.core.progress.DomainLock;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.progress.Waiter;
import io.jfabric.core.progress.Waits;
import io.jfabric.core.transmit.Transmitter;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Quantities;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The blocking style: a wait for room, a post, and a wait that only its own operation ends. */
final class CoreBlockingEndpoint implements BlockingEndpoint {
  private static final Duration FOREVER = Duration.ofNanos(Quantities.FOREVER);

  private final Owner owner;
  private final Transmitter transmitter;
  private final List<CoreProgressSet> sets;
  private final DomainLock lock;
  private final Waits waits;
  private final WaitList roomWaiters;
  private final CoreProgressSet everything;
  private final Posts posts;
  private final Admission admission;
  private final EntryWaits entryWaits;
  private final ArrayDeque<Call> spareCalls = new ArrayDeque<>(1);

  CoreBlockingEndpoint(
      DomainParts domain,
      EndpointParts parts,
      Posts posts,
      Admission admission,
      EntryWaits entryWaits) {
    owner = parts.owner;
    transmitter = parts.transmitter;
    sets = parts.progressSets;
    lock = domain.lock;
    waits = domain.waits;
    roomWaiters = domain.roomWaiters;
    everything = domain.objects.everything();
    this.posts = posts;
    this.admission = admission;
    this.entryWaits = entryWaits;
  }

  @Override
  public void sendTagged(MemorySegment buffer, Peer destination, long tag)
      throws InterruptedException {
    perform(
        Operation.create().send(destination).tag(tag).buffer(buffer), Completion.create(), FOREVER);
  }

  @Override
  public void send(MemorySegment buffer, Peer destination) throws InterruptedException {
    perform(Operation.create().send(destination).buffer(buffer), Completion.create(), FOREVER);
  }

  @Override
  public Completion receiveTagged(MemorySegment buffer, Peer source, long tag, long ignore)
      throws InterruptedException {
    return perform(
        Operation.create().receive(source).tag(tag).ignore(ignore).buffer(buffer),
        Completion.create(),
        FOREVER);
  }

  @Override
  public Completion receive(MemorySegment buffer, Peer source) throws InterruptedException {
    return perform(Operation.create().receive(source).buffer(buffer), Completion.create(), FOREVER);
  }

  @Override
  public Completion perform(Operation operation, Completion entry, Duration timeout)
      throws InterruptedException {
    OperationDescriptor post = (OperationDescriptor) requireNonNull(operation, "operation");
    if (post.has(OperationDescriptor.MULTI_RECEIVE)) {
      throw new IllegalArgumentException(
          "a multi-receive has many completions and perform() takes 1; use post() or tryPost()");
    }
    CompletionEntry result = (CompletionEntry) requireNonNull(entry, "entry");
    if (!run(post, result, Quantities.toNanos(timeout))) {
      result.set(post.context, 0, 0, post.tag, 0, null, null);
      new Failure(
              ErrorCode.ETIMEDOUT,
              "the operation did not complete within "
                  + Quantities.formatNanos(Quantities.toNanos(timeout)))
          .mark(result, post.verb + " with " + post.peer);
    }
    if (result.failed()) {
      throw new FabricException(result.error(), result.errorMessage());
    }
    return result;
  }

  @Override
  public boolean post(Operation operation, Duration timeout) throws InterruptedException {
    return run(
        (OperationDescriptor) requireNonNull(operation, "operation"),
        null,
        Quantities.toNanos(timeout));
  }

  /** Posts and, given an entry, waits for the end. Returns false if the time ran out. */
  private boolean run(OperationDescriptor post, @Nullable CompletionEntry result, long timeoutNanos)
      throws InterruptedException {
    lock.enter();
    Call call = spareCalls.isEmpty() ? new Call() : spareCalls.pop();
    try {
      long startNanos = waits.startTiming(timeoutNanos);
      CorePeer peer = posts.check(post);
      while (!admission.hasRoom(post, result != null)) {
        if (!call.awaitRoom(post, result != null, waits.nanosLeft(timeoutNanos, startNanos))) {
          return false;
        }
        peer = posts.check(post);
      }
      Transmit queued = posts.post(post, peer, result == null ? null : call.entry);
      if (result != null) {
        return call.entry.isDone()
            ? call.finish(result)
            : call.awaitEnd(result, waits.nanosLeft(timeoutNanos, startNanos));
      }
      return queued == null
          || !Posts.isSilentInject(queued)
          || awaitStart(queued, waits.nanosLeft(timeoutNanos, startNanos));
    } finally {
      spareCalls.push(call);
      lock.leave();
    }
  }

  /** An inject has no completion to make its caller poll, so its post lasts until it has left. */
  private boolean awaitStart(Transmit inject, long timeoutNanos) throws InterruptedException {
    long id = inject.id();
    BooleanSupplier started = () -> !inject.isInUse(id) || inject.stage() != Transmit.Stage.QUEUED;
    try {
      return everything.awaitLocked(started, "room to inject on " + owner, timeoutNanos);
    } finally {
      if (!started.getAsBoolean()) {
        transmitter.withdraw(inject);
      }
    }
  }

  /** One thread's call, and its wait for room. Reused. */
  private final class Call extends Waiter {
    final InPlaceEntry entry = InPlaceEntry.ofBlockingCall();
    private @Nullable OperationDescriptor unposted;
    private boolean inPlace;

    boolean awaitRoom(OperationDescriptor post, boolean inPlace, long timeoutNanos)
        throws InterruptedException {
      unposted = post;
      this.inPlace = inPlace;
      try {
        return waits.await(roomWaiters, this, timeoutNanos);
      } finally {
        unposted = null;
      }
    }

    boolean awaitEnd(CompletionEntry result, long timeoutNanos) throws InterruptedException {
      try {
        return entryWaits.await(entry, timeoutNanos) && finish(result);
      } finally {
        PostedOperation unfinished = posts.operationOf(entry);
        if (unfinished != null) {
          unfinished.abandon();
        }
        entry.context = null;
      }
    }

    boolean finish(CompletionEntry result) {
      if ((entry.flags & CompletionEntry.DROPPED) != 0) {
        throw Misuse.closed(owner);
      }
      entry.moveTo(result);
      return true;
    }

    @Override
    protected boolean isReady() {
      return owner.isClosed() || admission.hasRoom(requireNonNull(unposted), inPlace);
    }

    @Override
    protected String subject() {
      return "room to " + requireNonNull(unposted).verb + " on " + owner;
    }

    @Override
    protected void onBlocking(int change) {
      for (int i = 0; i < sets.size(); i++) {
        sets.get(i).countWaiter(change);
      }
    }
  }
}
