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

  EndpointCloser(CoreEndpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** Called under the lock, which it lets go while it waits. */
  void drain() {
    stopReceiving();
    endpoint.transmitter.failAll(
        transmit -> transmit.stage == Transmit.Stage.DEFERRED || transmit.waiter != null, CLOSED);
    try {
      if (!linger() && endpoint.transmitter.pendingCount() > 0) {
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
    CoreDomain domain = endpoint.domain;
    Waiter waiter =
        new ConditionWaiter(
            domain.everything,
            this::isDrained,
            "the transmits of " + endpoint + " to leave before it closes");
    long startNanos = domain.scheduler.nanoTime();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return domain.waits.polled.await(
              waiter, domain.config.lingerNanos - (domain.scheduler.nanoTime() - startNanos));
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
