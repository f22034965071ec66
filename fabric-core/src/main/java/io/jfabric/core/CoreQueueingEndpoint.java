package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.InPlaceCompletion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.QueueingEndpoint;
import io.jfabric.core.completion.EntryWaits;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.peer.CorePeer;
import io.jfabric.core.progress.DomainLock;
import io.jfabric.core.progress.Waits;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Quantities;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The posts that are never refused, and the waits for their entries. */
final class CoreQueueingEndpoint implements QueueingEndpoint {
  private static final int SEND_FLAGS = OperationDescriptor.TAGGED | OperationDescriptor.DATA;

  private final Owner owner;
  private final DomainLock lock;
  private final Posts posts;
  private final EntryWaits entryWaits;
  private final Waits waits;

  CoreQueueingEndpoint(
      Owner owner, DomainLock lock, Posts posts, EntryWaits entryWaits, Waits waits) {
    this.owner = owner;
    this.lock = lock;
    this.posts = posts;
    this.entryWaits = entryWaits;
    this.waits = waits;
  }

  @Override
  public void sendTagged(
      MemorySegment buffer,
      long offset,
      long length,
      Peer destination,
      long tag,
      long data,
      InPlaceCompletion entry) {
    InPlaceEntry own = free(entry);
    Buffers.checkRange(buffer, offset, length);
    lock.enter();
    try {
      CorePeer peer = posts.checkSend(buffer, length, destination, SEND_FLAGS);
      posts.send(peer, buffer, offset, length, SEND_FLAGS, tag, data, null, own);
    } finally {
      lock.leave();
    }
  }

  @Override
  public void receiveTagged(
      MemorySegment buffer,
      long offset,
      long length,
      Peer source,
      long tag,
      long ignore,
      InPlaceCompletion entry) {
    InPlaceEntry own = free(entry);
    Buffers.checkRange(buffer, offset, length);
    lock.enter();
    try {
      CorePeer peer = posts.checkReceive(buffer, source, OperationDescriptor.TAGGED);
      posts.receive(
          peer, buffer, offset, length, OperationDescriptor.TAGGED, tag, ignore, null, own);
    } finally {
      lock.leave();
    }
  }

  @Override
  public void post(Operation operation, InPlaceCompletion entry) {
    lock.enter();
    try {
      posts.postInPlace(operation, free(entry));
    } finally {
      lock.leave();
    }
  }

  @Override
  public void post(Operation operation) {
    OperationDescriptor post = (OperationDescriptor) requireNonNull(operation, "operation");
    lock.enter();
    try {
      posts.post(post, posts.check(post), null);
    } finally {
      lock.leave();
    }
  }

  @Override
  public boolean await(InPlaceCompletion entry, Duration timeout) throws InterruptedException {
    InPlaceEntry own = (InPlaceEntry) requireNonNull(entry, "entry");
    if (own.isDone()) {
      return true;
    }
    long timeoutNanos = Quantities.toNanos(timeout);
    lock.enter();
    try {
      if (entryWaits.await(own, timeoutNanos)) {
        return true;
      }
      entryWaits.checkOpen(owner);
    } finally {
      lock.leave();
    }
    waits.idle();
    return false;
  }

  @Override
  public int awaitAny(@Nullable InPlaceCompletion[] entries, Duration timeout)
      throws InterruptedException {
    requireAny(entries);
    long timeoutNanos = Quantities.toNanos(timeout);
    lock.enter();
    try {
      int index = entryWaits.awaitAny(entries, timeoutNanos);
      if (index >= 0) {
        return index;
      }
      entryWaits.checkOpen(owner);
    } finally {
      lock.leave();
    }
    waits.idle();
    return -1;
  }

  @Override
  public boolean cancel(InPlaceCompletion entry) {
    InPlaceEntry own = (InPlaceEntry) requireNonNull(entry, "entry");
    lock.enter();
    try {
      PostedOperation operation = posts.operationOf(own);
      if (operation == null || !operation.isCancellable()) {
        return false;
      }
      operation.cancel();
      return true;
    } finally {
      lock.leave();
    }
  }

  @Override
  public boolean reportToQueue(InPlaceCompletion entry, @Nullable Object context) {
    InPlaceEntry own = (InPlaceEntry) requireNonNull(entry, "entry");
    lock.enter();
    try {
      return posts.reportToQueue(own, context);

    } finally {
      lock.leave();
    }
  }

  @Override
  public void begin(InPlaceCompletion entry) {
    free(entry).begin(0, false);
  }

  @Override
  public void complete(InPlaceCompletion entry) {
    InPlaceEntry own = (InPlaceEntry) requireNonNull(entry, "entry");
    lock.enter();
    try {
      if (own.isDone() || posts.operationOf(own) != null) {
        throw new IllegalStateException(
            "the entry "
                + (own.isDone() ? "is done already" : "has a pending operation")
                + "; complete() follows begin(), or the queue's entry after reportToQueue()");
      }
      own.set(null, 0, 0, 0, 0, null, null);
      own.finish();
    } finally {
      lock.leave();
    }
  }

  private static InPlaceEntry free(InPlaceCompletion entry) {
    InPlaceEntry own = (InPlaceEntry) requireNonNull(entry, "entry");
    own.checkDone();
    return own;
  }

  private static void requireAny(@Nullable InPlaceCompletion[] entries) {
    for (InPlaceCompletion entry : entries) {
      if (entry != null) {
        return;
      }
    }
    throw new IllegalArgumentException(
        "all "
            + entries.length
            + " entries are null, so no wait for one could end; pass at least 1");
  }
}
