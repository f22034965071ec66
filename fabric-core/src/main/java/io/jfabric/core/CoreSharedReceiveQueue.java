package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.SharedReceiveQueue;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A receive queue of its own, which endpoints bind to. */
final class CoreSharedReceiveQueue extends DomainObject implements SharedReceiveQueue {
  final CoreCompletionQueue queue;
  final ReceiveQueue receives;

  CoreSharedReceiveQueue(CoreDomain domain, CoreCompletionQueue queue) {
    super(domain, "shared receive queue");
    this.queue = queue;
    ReceiveReports reports = new ReceiveReports(this, queue, false, Map.of());
    receives =
        new ReceiveQueue(domain, null, reports, EndpointBuilder.DEFAULT_MIN_MULTI_RECEIVE_BYTES);
    use(queue);
  }

  @Override
  public boolean tryReceive(MemorySegment buffer, @Nullable Object context) {
    BufferChecks.check(buffer, true, true);
    PostChecks.checkKind(domain.config, 0);
    domain.enter();
    try {
      checkOpen();
      if (!receives.hasRoom(0, false)) {
        return false;
      }
      receives.postPlain(buffer, 0, buffer.byteSize(), null, 0, 0, 0, context, null);
      return true;
    } finally {
      domain.leave();
    }
  }

  @Override
  public boolean tryPost(Operation operation) {
    OperationDescriptor post = (OperationDescriptor) requireNonNull(operation, "operation");
    domain.enter();
    try {
      checkOpen();
      if (PostChecks.check(post, domain, receives.store) != Verb.RECEIVE || post.peer != Peer.ANY) {
        throw new IllegalArgumentException(
            this + " takes only receives from Peer.ANY, not a " + post.verb + " with " + post.peer);
      }
      if (!receives.hasRoom(post.flags, false)) {
        return false;
      }
      receives.post(post, null, null);
      return true;
    } finally {
      domain.leave();
    }
  }

  @Override
  public boolean cancel(Object context) {
    requireNonNull(context, "context");
    return domain.call(
        () -> {
          checkOpen();
          return receives.cancel(context);
        });
  }

  @Override
  void release() {
    receives.failPosted(receive -> true, Failure.CANCELLED);
  }
}
