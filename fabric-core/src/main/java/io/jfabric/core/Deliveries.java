package io.jfabric.core;

import io.jfabric.core.memory.Copies;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Puts a matched message into its receive: truncation, multi-receive slices, and the start of a
 * rendezvous.
 */
final class Deliveries {
  private final CoreDomain domain;
  private final ReceiveQueue queue;
  private final ReceiveReports queueReports;
  private final long minMultiReceiveBytes;

  Deliveries(
      CoreDomain domain,
      ReceiveQueue queue,
      ReceiveReports queueReports,
      long minMultiReceiveBytes) {
    this.domain = domain;
    this.queue = queue;
    this.queueReports = queueReports;
    this.minMultiReceiveBytes = Math.max(1, minMultiReceiveBytes);
  }

  /**
   * Gives the message to the receive. The payload counts only if it is not announced.
   *
   * @return false if the receive's arena is closed: it has failed, and the message is untouched
   */
  boolean deliver(Receive receive, Envelope message, MemorySegment payload, long offset) {
    long position = receive.usedBytes;
    long keptBytes = Math.min(message.lengthBytes, receive.freeBytes());
    if (!(message.announced
        ? receive.buffers.isAlive()
        : copy(payload, offset, receive, keptBytes))) {
      queue.fail(receive, Failure.BUFFER_CLOSED);
      return false;
    }
    observeMatch(receive, message);
    receive.usedBytes += keptBytes;
    if (!receive.isMulti() || receive.freeBytes() < minMultiReceiveBytes) {
      receive.node.unlink();
    }
    if (message.announced) {
      receive.inflows++;
      message.channel.endpoint.flows.receiveMessage(receive, message, position, keptBytes);
    } else {
      message.channel.endpoint.receiveReports.received(receive, message, position, keptBytes);
      releaseIfSpent(receive);
    }
    return true;
  }

  /** Ends the rendezvous that {@link #deliver} began. */
  void landed(
      Receive receive, Envelope message, long position, long keptBytes, @Nullable Failure failure) {
    CoreEndpoint endpoint = message.channel.endpoint;
    // A closing endpoint reports nothing, but a shared queue must get its buffer back.
    ReceiveReports reports = endpoint.closed ? queueReports : endpoint.receiveReports;
    if (failure == null) {
      reports.received(receive, message, position, keptBytes);
    } else {
      reports.lost(receive, message, position, failure);
    }
    receive.inflows--;
    releaseIfSpent(receive);
  }

  void observeMatch(Receive receive, Envelope message) {
    if (domain.observer != null) {
      domain.observer.matched(receive, message);
    }
  }

  private static boolean copy(MemorySegment payload, long offset, Receive receive, long bytes) {
    try {
      Copies.scatter(payload, offset, receive.buffers, receive.usedBytes, bytes);
      return true;
    } catch (IllegalStateException arenaClosed) {
      return false;
    }
  }

  private void releaseIfSpent(Receive receive) {
    if (receive.isMulti()) {
      if (receive.node.isLinked() || receive.inflows > 0) {
        return;
      }
      if (receive.failure == null) {
        queueReports.released(receive);
      } else {
        queueReports.failed(receive, receive.failure);
      }
    }
    queue.release(receive);
  }
}
