package io.jfabric.core.transmit;

import io.jfabric.Counted;
import io.jfabric.core.completion.CoreCompletionQueue;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.completion.Reports;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Turns the ends of transmits into entries and counts. */
public final class TransmitReports extends Reports {
  private final @Nullable CoreCounter sendCounter;
  private final @Nullable CoreCounter readCounter;
  private final @Nullable CoreCounter writeCounter;
  private long accesses;
  private @Nullable BiConsumer<Transmit, Failure> failureListener;

  public TransmitReports(
      Owner owner,
      @Nullable CoreCompletionQueue queue,
      boolean selective,
      Map<Counted, CoreCounter> counters,
      @Nullable Observer observer) {
    super(owner, queue, selective, observer);
    sendCounter = counters.get(Counted.SEND);
    readCounter = counters.get(Counted.READ);
    writeCounter = counters.get(Counted.WRITE);
  }

  public long accesses() {
    return accesses;
  }

  /** Takes what hears of the failures while the endpoint lingers, which get no entry. */
  public void onFailure(BiConsumer<Transmit, Failure> listener) {
    failureListener = listener;
  }

  /** Whether the success of a send with these flags shows in the queue or in a counter. */
  public boolean isHeard(int flags) {
    return reportsSuccess(flags) || sendCounter != null;
  }

  /** A send was over within its post, and so never took a slot. */
  public void sent(
      Remote remote,
      int flags,
      long tag,
      long bytes,
      @Nullable Object context,
      @Nullable InPlaceEntry own) {
    CompletionEntry entry = own == null && reportsSuccess(flags) ? queueEntry() : own;
    if (entry != null) {
      int kind = messageKind((flags & OperationDescriptor.TAGGED) != 0);
      entry.set(context, SEND | kind, bytes, tag, 0, remote.resolve(), remote.address());
    }
    countMessage(bytes);
    if (sendCounter != null) {
      count(sendCounter, true);
    }
  }

  void ended(Transmit operation, @Nullable Failure failure) {
    boolean succeeded = failure == null;
    if (failure != null && failureListener != null) {
      failureListener.accept(operation, failure);
    }
    CompletionEntry entry =
        failure == null
            ? entryFor(operation, reportsSuccessOf(operation))
            : errorEntryFor(operation, failure);
    if (entry != null) {
      entry.set(
          operation.context(),
          operation.completionFlags(),
          succeeded ? operation.lengthBytes() : 0,
          operation.tag(),
          0,
          operation.peer(),
          operation.peerAddress());
      if (failure != null) {
        markFailed(entry, operation, failure);
      }
    }
    int effects = operation.effects();
    if (effects != 0) {
      accesses += succeeded ? 1 : 0;
      count((effects & Rights.READ) != 0 ? readCounter : writeCounter, succeeded);
    } else if (operation.verb() == Verb.SEND) {
      if (succeeded) {
        countMessage(operation.lengthBytes());
      }
      count(sendCounter, succeeded);
    }
    observe(operation, failure == null ? null : failure.code());
  }

  private boolean reportsSuccessOf(Transmit operation) {
    return operation instanceof CounterUpdate
        ? operation.has(OperationDescriptor.COMPLETION)
        : reportsSuccess(operation.flags());
  }
}
