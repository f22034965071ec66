package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.BlockingEndpoint;
import io.jfabric.Completion;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Quantities;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The blocking style: a post, and a wait that only its own operation ends. */
final class CoreBlockingEndpoint implements BlockingEndpoint {
  private static final Duration FOREVER = Duration.ofNanos(Quantities.FOREVER);

  private final CoreEndpoint endpoint;
  private final CoreDomain domain;
  private final List<CoreProgressSet> sets;
  private final ArrayDeque<OperationWaiter> spareWaiters = new ArrayDeque<>(1);

  /** Used only to end the waits when the endpoint closes; an operation wakes its own waiter. */
  private final WaitList waiters;

  CoreBlockingEndpoint(CoreEndpoint endpoint, List<CoreProgressSet> sets) {
    this.endpoint = endpoint;
    this.domain = endpoint.domain;
    this.sets = sets;
    waiters = new WaitList(domain.waits, false);
  }

  void endWaits() {
    waiters.signalAll();
    domain.waits.forRoom.signalAll();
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
              "it did not complete within " + Quantities.formatNanos(Quantities.toNanos(timeout)))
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
  private boolean run(OperationDescriptor post, @Nullable CompletionEntry entry, long timeoutNanos)
      throws InterruptedException {
    domain.enter();
    OperationWaiter waiter =
        spareWaiters.isEmpty() ? new OperationWaiter(endpoint, sets) : spareWaiters.pop();
    waiter.entry = entry;
    try {
      long startNanos = timeoutNanos == Quantities.FOREVER ? 0 : domain.scheduler.nanoTime();
      while (!endpoint.posts.post(post, entry == null ? null : waiter, false)) {
        waiter.unposted = post;
        if (!domain.waits.forRoom.await(waiter, left(timeoutNanos, startNanos))) {
          return false;
        }
      }
      waiter.unposted = null;
      long injectId = endpoint.transmitter.takeQueuedInject();
      if (injectId != 0 && entry == null) {
        return awaitStart(injectId, left(timeoutNanos, startNanos));
      }
      boolean ended =
          waiter.operation == null || waiters.await(waiter, left(timeoutNanos, startNanos));
      if (ended && waiter.operation != null) {
        endpoint.checkOpen();
      }
      return ended;
    } finally {
      // A closed endpoint has dropped the operation itself.
      if (waiter.operation != null && !endpoint.closed) {
        waiter.operation.abandon();
      }
      waiter.operation = null;
      waiter.unposted = null;
      waiter.entry = null;
      spareWaiters.push(waiter);
      domain.leave();
    }
  }

  /** An inject has no completion to make its caller poll, so its post lasts until it has left. */
  private boolean awaitStart(long injectId, long timeoutNanos) throws InterruptedException {
    Transmitter transmitter = endpoint.transmitter;
    try {
      return domain.waits.polled.await(
          new ConditionWaiter(
              domain.everything,
              () -> transmitter.findQueued(injectId) == null,
              "room to inject on " + endpoint),
          timeoutNanos);
    } finally {
      Transmit stuck = transmitter.findQueued(injectId);
      if (stuck != null) {
        transmitter.withdraw(stuck);
      }
    }
  }

  private long left(long timeoutNanos, long startNanos) {
    return timeoutNanos == Quantities.FOREVER
        ? timeoutNanos
        : timeoutNanos - (domain.scheduler.nanoTime() - startNanos);
  }
}
