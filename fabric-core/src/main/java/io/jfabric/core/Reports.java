package io.jfabric.core;

import io.jfabric.CompletionFlag;
import io.jfabric.ErrorCode;
import io.jfabric.core.flight.Flight;
import io.jfabric.core.observe.Observer;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.log.Loggers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Where one direction of an endpoint sends the ends of its operations. */
abstract class Reports {
  static final int SEND = CompletionEntry.bit(CompletionFlag.SEND);
  static final int RECEIVE = CompletionEntry.bit(CompletionFlag.RECEIVE);
  static final int MESSAGE = CompletionEntry.bit(CompletionFlag.MESSAGE);
  static final int TAGGED = CompletionEntry.bit(CompletionFlag.TAGGED);
  static final int RMA = CompletionEntry.bit(CompletionFlag.RMA);
  static final int ATOMIC = CompletionEntry.bit(CompletionFlag.ATOMIC);
  static final int READ = CompletionEntry.bit(CompletionFlag.READ);
  static final int WRITE = CompletionEntry.bit(CompletionFlag.WRITE);
  static final int REMOTE_WRITE = CompletionEntry.bit(CompletionFlag.REMOTE_WRITE);
  static final int REMOTE_DATA = CompletionEntry.bit(CompletionFlag.REMOTE_DATA);
  static final int MULTI_RECEIVE = CompletionEntry.bit(CompletionFlag.MULTI_RECEIVE);

  private static final Logger LOG = Loggers.of(Reports.class);

  final DomainObject owner;
  final @Nullable CoreCompletionQueue queue;
  private final boolean selective;

  long messages;
  long messageBytes;
  long errors;

  Reports(DomainObject owner, @Nullable CoreCompletionQueue queue, boolean selective) {
    this.owner = owner;
    this.queue = queue;
    this.selective = selective;
  }

  /**
   * Whether a post with these flags of {@link OperationDescriptor} gets an entry when it succeeds.
   */
  boolean reportsSuccess(int flags) {
    return selective
        ? (flags & OperationDescriptor.COMPLETION) != 0
        : (flags & OperationDescriptor.NO_COMPLETION) == 0;
  }

  /** Whether such a post must wait for the queue to be read. */
  final boolean isFull(int flags) {
    return queue != null && queue.isFull() && reportsSuccess(flags);
  }

  /** The entry to fill for an operation, if it gets one. A closing endpoint reports nothing. */
  final @Nullable CompletionEntry entryFor(PostedOperation operation, boolean wanted) {
    if (owner.closed) {
      return null;
    }
    if (operation.waiter != null) {
      return operation.waiter.complete();
    }
    return wanted && queue != null ? queue.append() : null;
  }

  /** As {@link #entryFor}, for a failure, which is logged if it has nowhere else to go. */
  final @Nullable CompletionEntry errorEntryFor(PostedOperation operation, Failure failure) {
    errors++;
    if (!owner.closed) {
      Flight.failure(owner, operation, failure.code(), failure.reason());
    }
    CompletionEntry entry = entryFor(operation, true);
    if (entry == null && !owner.closed) {
      LOG.warn(
          "On {}, which has no completion queue for it, the {} failed: {}",
          owner,
          operation,
          failure.reason());
    }
    return entry;
  }

  final void count(@Nullable CoreCounter counter, boolean succeeded) {
    if (counter != null && !owner.closed) {
      counter.count(succeeded);
    }
  }

  /** The operation is over. */
  final void observe(PostedOperation operation, @Nullable ErrorCode error) {
    Observer observer = owner.domain.observer;
    if (observer != null && owner.closed && error != null) {
      observer.dropped(operation);
    } else if (observer != null) {
      observer.completed(operation, error);
    }
  }

  static int messageKind(boolean tagged) {
    return tagged ? TAGGED : MESSAGE;
  }
}
