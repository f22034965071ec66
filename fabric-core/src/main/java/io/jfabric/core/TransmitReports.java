package io.jfabric.core;

import io.jfabric.Counted;
import io.jfabric.core.memory.Rights;
import io.jfabric.internal.CompletionEntry;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Turns the ends of transmits into entries and counts. */
final class TransmitReports extends Reports {
  final @Nullable CoreCounter sendCounter;
  private final @Nullable CoreCounter readCounter;
  private final @Nullable CoreCounter writeCounter;

  long accesses;

  /** Hears of the failures while the endpoint lingers, which get no entry. */
  @Nullable BiConsumer<Transmit, Failure> lateFailures;

  TransmitReports(DomainObject owner, EndpointBuilder bindings) {
    super(owner, bindings.transmitQueue, bindings.selectiveTransmit);
    sendCounter = bindings.counters.get(Counted.SEND);
    readCounter = bindings.counters.get(Counted.READ);
    writeCounter = bindings.counters.get(Counted.WRITE);
  }

  /** A send that was over within its post, and so never took a slot. */
  void sent(Remote remote, int flags, long tag, long bytes, @Nullable Object context) {
    messages++;
    messageBytes += bytes;
    if (reportsSuccess(flags) && queue != null) {
      int kind = messageKind((flags & OperationDescriptor.TAGGED) != 0);
      queue.append().set(context, SEND | kind, bytes, tag, 0, remote.peer, remote.address);
    }
    count(sendCounter, true);
  }

  void ended(Transmit operation, @Nullable Failure failure) {
    if (failure != null && lateFailures != null) {
      lateFailures.accept(operation, failure);
    }
    CompletionEntry entry =
        failure == null
            ? entryFor(operation, operation.reports)
            : errorEntryFor(operation, failure);
    if (entry != null) {
      long bytes = failure == null ? operation.lengthBytes : 0;
      entry.set(
          operation.context,
          flagsOf(operation),
          bytes,
          operation.tag,
          0,
          operation.peer,
          operation.peerAddress());
      if (failure != null) {
        failure.mark(entry, operation);
      }
    }
    if (operation.verb == Verb.SEND) {
      messages += failure == null ? 1 : 0;
      messageBytes += failure == null ? operation.lengthBytes : 0;
      count(sendCounter, failure == null);
    } else if (operation.effects() != 0) {
      accesses += failure == null ? 1 : 0;
      count(fetches(operation) ? readCounter : writeCounter, failure == null);
    }
    observe(operation, failure == null ? null : failure.code());
  }

  private static boolean fetches(Transmit operation) {
    return (operation.effects() & Rights.READ) != 0;
  }

  private static int flagsOf(Transmit operation) {
    return switch (operation.verb) {
      case SEND -> SEND | messageKind(operation.isTagged());
      case READ -> RMA | READ;
      case WRITE -> RMA | WRITE;
      case ATOMIC -> ATOMIC | (fetches(operation) ? READ : WRITE);
      default -> 0;
    };
  }
}
