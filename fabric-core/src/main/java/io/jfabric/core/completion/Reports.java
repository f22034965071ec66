package io.jfabric.core.completion;

import io.jfabric.CompletionFlag;
import io.jfabric.ErrorCode;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.flight.Flight;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.log.Loggers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Where one direction of an endpoint sends the ends of its operations. */
public abstract class Reports {
  public static final int SEND = CompletionEntry.bit(CompletionFlag.SEND);
  public static final int RECEIVE = CompletionEntry.bit(CompletionFlag.RECEIVE);
  public static final int MESSAGE = CompletionEntry.bit(CompletionFlag.MESSAGE);
  public static final int TAGGED = CompletionEntry.bit(CompletionFlag.TAGGED);
  public static final int RMA = CompletionEntry.bit(CompletionFlag.RMA);
  public static final int ATOMIC = CompletionEntry.bit(CompletionFlag.ATOMIC);
  public static final int READ = CompletionEntry.bit(CompletionFlag.READ);
  public static final int WRITE = CompletionEntry.bit(CompletionFlag.WRITE);
  public static final int REMOTE_WRITE = CompletionEntry.bit(CompletionFlag.REMOTE_WRITE);
  public static final int REMOTE_DATA = CompletionEntry.bit(CompletionFlag.REMOTE_DATA);
  public static final int MULTI_RECEIVE = CompletionEntry.bit(CompletionFlag.MULTI_RECEIVE);

  private static final Logger LOG = Loggers.of(Reports.class);

  private final Owner owner;
  private final @Nullable CoreCompletionQueue queue;

  /** The one flag that decides whether a success is queued, and its value if so. */
  private final int decidingFlag;

  private final int queuedIf;
  private final @Nullable Observer observer;
  private long messages;
  private long messageBytes;
  private long errors;

  protected Reports(
      Owner owner,
      @Nullable CoreCompletionQueue queue,
      boolean selective,
      @Nullable Observer observer) {
    this.owner = owner;
    this.queue = queue;
    decidingFlag = selective ? OperationDescriptor.COMPLETION : OperationDescriptor.NO_COMPLETION;
    queuedIf = selective ? decidingFlag : 0;
    this.observer = observer;
  }

  public final long messages() {
    return messages;
  }

  public final long messageBytes() {
    return messageBytes;
  }

  public final long errors() {
    return errors;
  }

  /** Whether a post with these flags of {@link OperationDescriptor} has its success queued. */
  public final boolean reportsSuccess(int flags) {
    return (flags & decidingFlag) == queuedIf;
  }

  /** Whether such a post must wait for the queue to be read. */
  public final boolean isFull(int flags) {
    return queue != null && queue.isFull() && reportsSuccess(flags);
  }

  /** A new entry in the queue, if there is a queue. A closing endpoint queues nothing. */
  protected final @Nullable CompletionEntry queueEntry() {
    return queue == null || owner.isClosed() ? null : queue.append();
  }

  /** The entry to fill for an operation: its caller's own, or else a new one if that is wanted. */
  protected final @Nullable CompletionEntry entryFor(PostedOperation operation, boolean wanted) {
    CompletionEntry own = operation.entry();
    if (own != null) {
      return own;
    }
    return wanted ? queueEntry() : null;
  }

  /** As {@link #entryFor}, for a success that is wanted as the operation's flags say. */
  protected final @Nullable CompletionEntry successEntryFor(PostedOperation operation) {
    CompletionEntry own = operation.entry();
    return own == null && reportsSuccess(operation.flags()) ? queueEntry() : own;
  }

  /** As {@link #entryFor}, for a failure, which is logged if it has nowhere else to go. */
  protected final @Nullable CompletionEntry errorEntryFor(
      PostedOperation operation, Failure failure) {
    errors++;
    CompletionEntry entry = entryFor(operation, true);
    if (!owner.isClosed()) {
      Flight.failure(owner, operation, failure.code(), failure.reason());
      if (entry == null) {
        LOG.warn(
            "On {}, which has no completion queue for it, the {} failed: {}",
            owner,
            operation,
            failure.reason());
      }
    }
    return entry;
  }

  /** Turns a filled entry into the error of an operation. */
  protected final void markFailed(CompletionEntry entry, Object operation, Failure failure) {
    failure.mark(entry, operation);
    if (owner.isClosed()) {
      entry.flags |= CompletionEntry.DROPPED;
    }
  }

  protected final void countMessage(long bytes) {
    messages++;
    messageBytes += bytes;
  }

  protected final void count(@Nullable CoreCounter counter, boolean succeeded) {
    if (counter != null && !owner.isClosed()) {
      counter.count(succeeded);
    }
  }

  /** The operation is over. */
  protected final void observe(PostedOperation operation, @Nullable ErrorCode error) {
    if (observer == null) {
      return;
    }
    if (owner.isClosed() && error != null) {
      observer.dropped(operation);
    } else {
      observer.completed(operation, error);
    }
  }

  public static int messageKind(boolean tagged) {
    return tagged ? TAGGED : MESSAGE;
  }
}
