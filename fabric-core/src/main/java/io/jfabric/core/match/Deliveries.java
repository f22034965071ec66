package io.jfabric.core.match;

import static java.util.Objects.requireNonNull;

import io.jfabric.core.memory.Copies;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.FastCopy;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Puts a matched message into its receive: truncation, multi-receive slices, and the start of a
 * rendezvous.
 */
final class Deliveries {
  private final PostedReceives receives;
  private final ReceiveReports queueReports;
  private final @Nullable Observer observer;
  private final long minMultiReceiveBytes;

  Deliveries(
      PostedReceives receives,
      ReceiveReports queueReports,
      @Nullable Observer observer,
      long minMultiReceiveBytes) {
    this.receives = receives;
    this.queueReports = queueReports;
    this.observer = observer;
    this.minMultiReceiveBytes = Math.max(1, minMultiReceiveBytes);
  }

  /**
   * Gives the message, and the payload that came with it, to the receive.
   *
   * @return false if the receive's arena is closed: it has failed, and the message is untouched
   */
  boolean deliver(Receive receive, Envelope message, MemorySegment payload, long offset) {
    if (observer != null) {
      observer.filling(receive, message);
    }
    long bytes = message.lengthBytes;
    if (bytes > receive.contiguousBytes || message.rendezvous) {
      return deliverInParts(receive, message, payload, offset);
    }
    try {
      FastCopy.copy(payload, offset, requireNonNull(receive.segment), receive.offset, bytes);
    } catch (IllegalStateException arenaClosed) {
      receives.fail(receive, Failure.BUFFER_CLOSED);
      return false;
    }
    observeMatch(receive, message);
    message.source.reports().received(receive, message, 0, bytes);
    receives.release(receive);
    return true;
  }

  /** The message is cut short, is still to be fetched, or goes to a slice or to several buffers. */
  private boolean deliverInParts(
      Receive receive, Envelope message, MemorySegment payload, long offset) {
    long position = receive.usedBytes;
    long keptBytes = Math.min(message.lengthBytes, receive.freeBytes());
    if (message.rendezvous
        ? !receive.payload().isAlive()
        : !copy(payload, offset, receive, keptBytes)) {
      receives.fail(receive, Failure.BUFFER_CLOSED);
      return false;
    }
    observeMatch(receive, message);
    receive.usedBytes = position + keptBytes;
    if (receive.freeBytes() < minMultiReceiveBytes) {
      receives.unpost(receive);
    }
    if (message.rendezvous) {
      message.source.rendezvous().start(this, receive, message, position, keptBytes);
    } else {
      message.source.reports().received(receive, message, position, keptBytes);
      receives.releaseIfSpent(receive);
    }
    return true;
  }

  /** Ends the rendezvous that {@link #deliver} began. */
  void landed(
      Receive receive, Envelope message, long position, long keptBytes, @Nullable Failure failure) {
    // A closing endpoint reports nothing, but a shared queue must get its buffer back.
    ReceiveReports reports =
        message.source.owner().isClosed() ? queueReports : message.source.reports();
    if (failure == null) {
      reports.received(receive, message, position, keptBytes);
    } else {
      reports.lost(receive, message, position, failure);
    }
    receive.transfers--;
    receives.releaseIfSpent(receive);
  }

  private void observeMatch(Receive receive, Envelope message) {
    if (observer != null) {
      observer.matched(receive, message);
    }
  }

  private static boolean copy(MemorySegment payload, long offset, Receive receive, long bytes) {
    try {
      Copies.scatter(payload, offset, receive.payload(), receive.usedBytes, bytes);
      return true;
    } catch (IllegalStateException arenaClosed) {
      return false;
    }
  }
}
