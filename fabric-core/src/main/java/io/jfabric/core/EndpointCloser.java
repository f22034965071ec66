package io.jfabric.core;

import io.jfabric.ErrorCode;
import io.jfabric.Setting;
import io.jfabric.core.wire.Status;
import io.jfabric.internal.Quantities;
import io.jfabric.log.Loggers;
import org.slf4j.Logger;

/**
 * Empties a closing endpoint: it takes nothing more in, and what it has accepted gets time to
 * leave.
 */
final class EndpointCloser {
  private static final Logger LOG = Loggers.of(EndpointCloser.class);
  private static final Failure CLOSED = new Failure(ErrorCode.ECANCELED, "its endpoint was closed");

  private final CoreEndpoint endpoint;
  private int failedCount;
  private String firstFailure = "";

  EndpointCloser(CoreEndpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** Called under the lock, which it lets go while it waits. */
  void drain() {
    stopReceiving();
    endpoint.transmitter.failAll(
        transmit -> transmit.stage == Transmit.Stage.DEFERRED || transmit.waiter != null, CLOSED);
    endpoint.transmitReports.lateFailures = this::noteFailure;
    try {
      boolean drained = linger();
      if (failedCount > 0) {
        LOG.warn(
            "While {} was closing, {} of its transmits failed; wait for their completions first to handle that. First, {}",
            endpoint,
            failedCount,
            firstFailure);
      }
      if (!drained && endpoint.transmitter.pendingCount() > 0) {
        LOG.warn(
            "Closing with transmits that did not finish within {}; wait for their completions first, or raise {}.\n{}",
            Quantities.formatNanos(endpoint.domain.config.lingerNanos),
            Setting.LINGER,
            PendingReport.of(endpoint));
      }
    } finally {
      endpoint.peers.channels().forEach(channel -> channel.close(CLOSED));
    }
  }

  private void noteFailure(Transmit transmit, Failure failure) {
    // The application has cancelled one that is being retracted, and does not miss it.
    if (transmit.stage != Transmit.Stage.RETRACTING && failedCount++ == 0) {
      firstFailure = "the " + transmit + " failed: " + failure.reason();
    }
  }

  private void stopReceiving() {
    if (endpoint.receives.owner == endpoint) {
      endpoint.receives.failPosted(receive -> true, CLOSED);
    }
    endpoint.flows.failAll(null, CLOSED);
    for (Remote remote : endpoint.peers.remotes()) {
      for (StoredMessage message : remote.messages.toList()) {
        if (message.announced) {
          message.channel.outbox.sendDone(message.sendId, Status.ENDPOINT_CLOSED, 0);
        }
        endpoint.receives.store.drop(message);
      }
    }
  }

  private boolean isDrained() {
    return endpoint.transmitter.pendingCount() == 0 && endpoint.port.isDrained(endpoint);
  }

  /** Waits out the linger time even if interrupted, since giving up early would lose messages. */
  private boolean linger() {
    return endpoint.domain.waits.awaitUninterruptibly(
        this::isDrained,
        "the transmits of " + endpoint + " to leave before it closes",
        endpoint.domain.config.lingerNanos);
  }
}
