package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.SharedReceiveQueue;
import io.jfabric.core.check.BufferChecks;
import io.jfabric.core.completion.CoreCompletionQueue;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObject;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.match.ReceiveQueue;
import io.jfabric.core.match.ReceiveReports;
import io.jfabric.core.progress.CoreProgressSet;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A receive queue of its own, which endpoints bind to. */
final class CoreSharedReceiveQueue extends DomainObject implements SharedReceiveQueue {
  private final Owner owner = new Owner();
  private final Config config;
  private final DomainObjects objects;
  private final CoreCompletionQueue queue;
  private final ReceiveQueue receives;

  CoreSharedReceiveQueue(DomainParts domain, CoreCompletionQueue queue) {
    super(domain.objects, "shared receive queue");
    this.queue = queue;
    config = domain.config;
    objects = domain.objects;
    ReceiveReports reports = new ReceiveReports(owner, queue, false, null, config, domain.observer);
    receives =
        new ReceiveQueue(
            owner,
            reports,
            config,
            domain.blocks,
            domain.roomWaiters,
            domain.observer,
            domain.policy,
            EndpointBuilder.DEFAULT_MIN_MULTI_RECEIVE_BYTES);
  }

  @Override
  protected void opened() {
    owner.opened(this);
    use(queue);
  }

  ReceiveQueue receives() {
    return receives;
  }

  CoreProgressSet progressSet() {
    return queue.progressSet();
  }

  @Override
  public boolean tryReceive(MemorySegment buffer, @Nullable Object context) {
    BufferChecks.check(buffer, true, true);
    PostChecks.checkKind(config, 0);
    lock.enter();
    try {
      checkOpen();
      if (!receives.hasRoom(0, false)) {
        return false;
      }
      receives.post(buffer, 0, buffer.byteSize(), null, 0, 0, 0, context, null);
      return true;
    } finally {
      lock.leave();
    }
  }

  @Override
  public boolean tryPost(Operation operation) {
    OperationDescriptor post = (OperationDescriptor) requireNonNull(operation, "operation");
    lock.enter();
    try {
      checkOpen();
      if (PostChecks.check(post, config, objects, receives) != Verb.RECEIVE
          || post.peer != Peer.ANY) {
        throw new IllegalArgumentException(
            this + " takes only receives from Peer.ANY, not a " + post.verb + " with " + post.peer);
      }
      if (!receives.hasRoom(post.flags, false)) {
        return false;
      }
      receives.post(post, null, null);
      return true;
    } finally {
      lock.leave();
    }
  }

  @Override
  public boolean cancel(Object context) {
    requireNonNull(context, "context");
    return lock.call(
        () -> {
          checkOpen();
          return receives.cancel(context);
        });
  }

  @Override
  protected void release() {
    owner.close();
    receives.refuse(Failure.CANCELLED);
  }
}
