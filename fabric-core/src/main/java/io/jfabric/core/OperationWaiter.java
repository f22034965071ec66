package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.OperationDescriptor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A blocking call's wait: first for room to post, then for its one operation. Reused. */
final class OperationWaiter extends Waiter {
  private final CoreEndpoint endpoint;
  private final List<CoreProgressSet> sets;

  /** The post that waits for room, until it has been accepted. */
  @Nullable OperationDescriptor unposted;

  /** The caller's entry, if it waits for the operation's end too. */
  @Nullable CompletionEntry entry;

  /** The operation, until its end. */
  @Nullable PostedOperation operation;

  OperationWaiter(CoreEndpoint endpoint, List<CoreProgressSet> sets) {
    this.endpoint = endpoint;
    this.sets = sets;
  }

  void follow(PostedOperation posted) {
    operation = posted;
    posted.waiter = this;
  }

  /** Ends the wait, and returns the entry to fill before the lock is let go. */
  CompletionEntry complete() {
    operation = null;
    endpoint.domain.waits.wake(this);
    return requireNonNull(entry);
  }

  @Override
  boolean isReady() {
    return endpoint.closed
        || (unposted == null ? operation == null : endpoint.posts.hasRoom(unposted, entry != null));
  }

  @Override
  String subject() {
    return unposted == null ? "the " + operation : "room to " + unposted.verb + " on " + endpoint;
  }

  @Override
  void attend(int change) {
    for (int i = 0; i < sets.size(); i++) {
      sets.get(i).attend(change);
    }
  }
}
