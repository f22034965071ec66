package io.jfabric.core.match;

import static java.util.Objects.requireNonNull;

import io.jfabric.Endpoint;
import io.jfabric.core.collect.Pool;
import io.jfabric.core.completion.CancelIndex;
import io.jfabric.core.completion.PostedOperation;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.observe.Policy;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.progress.WaitList;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The life of a queue's receives: their slots, their matchers, cancellation and failure. */
final class PostedReceives {
  private final Owner owner;
  private final ReceiveReports reports;
  private final MessageStore store;
  private final WaitList roomWaiters;
  private final boolean directed;
  private final @Nullable Policy policy;
  private final Pool<Receive> pool = new Pool<>();
  private final Pool.FreeList<Receive> free = pool.newFreeList();
  private final CancelIndex<Receive> cancellable = new CancelIndex<>(pool);
  private @Nullable Matcher tagged;
  private @Nullable Matcher untagged;
  private long posts;

  PostedReceives(
      Owner owner,
      ReceiveReports reports,
      MessageStore store,
      WaitList roomWaiters,
      boolean directed,
      @Nullable Policy policy) {
    this.policy = policy;
    this.owner = owner;
    this.reports = reports;
    this.store = store;
    this.roomWaiters = roomWaiters;
    this.directed = directed;
  }

  int count() {
    return pool.liveCount();
  }

  @Nullable Endpoint endpoint() {
    return owner.endpoint();
  }

  @Nullable Receive find(long id) {
    return pool.find(id);
  }

  List<Receive> select(Predicate<Receive> test) {
    return PostedOperation.oldestFirst(pool.select(test));
  }

  /** Takes a slot, for the caller to describe. */
  Receive acquire(@Nullable InPlaceEntry entry) {
    if (free.isEmpty()) {
      free.add(new Receive(this));
    }
    Receive receive = free.acquire();
    receive.accept(posts++, entry);
    cancellable.posted(receive);
    return receive;
  }

  Matcher matcher(boolean forTagged) {
    Matcher matcher = forTagged ? tagged : untagged;
    return matcher != null ? matcher : newMatcher(forTagged);
  }

  private Matcher newMatcher(boolean forTagged) {
    Matcher matcher = new Matcher(pool, directed, policy);
    if (forTagged) {
      tagged = matcher;
    } else {
      untagged = matcher;
    }
    return matcher;
  }

  /** Lets a receive take no further message. */
  void unpost(Receive receive) {
    if (receive.posted) {
      matcher(receive.isTagged()).remove(receive);
    }
  }

  void onContextChanged(long id) {
    cancellable.posted(requireNonNull(pool.find(id)));
  }

  boolean cancel(Object context) {
    Receive oldest = cancellable.oldest(context);
    if (oldest != null) {
      oldest.cancel();
    }
    return oldest != null;
  }

  /**
   * Ends a receive that has no message. A multi-receive buffer waits for its slices to land first.
   */
  void fail(Receive receive, Failure failure) {
    if (receive.has(OperationDescriptor.PEEK) && receive.has(OperationDescriptor.CLAIM)) {
      store.unreserve(requireNonNull(receive.context()));
    }
    unpost(receive);
    if (receive.transfers > 0) {
      receive.failure = failure;
    } else {
      reports.failed(receive, failure);
      release(receive);
    }
  }

  /** Gives back the slot of a receive that has had its last message. */
  void releaseIfSpent(Receive receive) {
    if (!receive.isMulti()) {
      release(receive);
    } else if (!receive.posted && receive.transfers == 0) {
      if (receive.failure == null) {
        reports.released(receive);
      } else {
        reports.failed(receive, receive.failure);
        receive.failure = null;
      }
      release(receive);
    }
  }

  void release(Receive receive) {
    Remote source = receive.source;
    receive.clear();
    pool.release(receive);
    if (source != null) {
      source.forgetIfIdle();
    }
    roomWaiters.signalOne();
  }
}
