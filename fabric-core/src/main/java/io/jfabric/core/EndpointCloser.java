package io.jfabric.core;

import io.jfabric.ErrorCode;
import io.jfabric.Setting;
import io.jfabric.core.config.Config;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.progress.CoreProgressSet;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.InPlaceEntry;
import io.jfabric.internal.Quantities;
import io.jfabric.log.Loggers;
import org.slf4j.Logger;

/**
 * Empties a closing endpoint: it takes nothing more in, and what it has accepted gets time to
 * leave.
 */
final class EndpointCloser {
  private static final Logger LOG = Loggers.of(EndpointCloser.class);
  private static final Failure CLOSED =
      new Failure(ErrorCode.ECANCELED, "the local endpoint was closed");

  private final EndpointParts parts;
  private final Config config;
  private final CoreProgressSet everything;
  private int failedCount;
  private String firstFailure = "";

  EndpointCloser(EndpointParts parts, Config config, CoreProgressSet everything) {
    this.parts = parts;
    this.config = config;
    this.everything = everything;
  }

  /** Called under the lock, which it lets go while it waits. */
  void drain() {
    stopReceiving();
    parts.transmitter.failAll(EndpointCloser::isDroppedAtOnce, CLOSED);
    parts.transmitReports.onFailure(this::noteFailure);
    try {
      boolean drained = linger();
      if (failedCount > 0) {
        LOG.warn(
            "While {} was closing, {} of its transmits failed; wait for their completions first to handle that. First, {}",
            parts.owner,
            failedCount,
            firstFailure);
      }
      if (!drained && parts.transmitter.pendingCount() > 0) {
        LOG.warn(
            "Closing with transmits that did not finish within {}; wait for their completions first, or raise {}.\n{}",
            Quantities.formatNanos(config.lingerNanos),
            Setting.LINGER,
            PendingReport.of(parts, config));
      }
    } finally {
      parts.peers.close(CLOSED);
    }
  }

  private static boolean isDroppedAtOnce(Transmit transmit) {
    InPlaceEntry entry = transmit.entry();
    return transmit.stage() == Transmit.Stage.DEFERRED || (entry != null && entry.ofBlockingCall);
  }

  private void noteFailure(Transmit transmit, Failure failure) {
    // The application has cancelled one that is being retracted, and does not miss it.
    if (transmit.stage() != Transmit.Stage.RETRACTING && failedCount++ == 0) {
      firstFailure = "the " + transmit + " failed: " + failure.reason();
    }
  }

  private void stopReceiving() {
    if (!parts.sharesReceives) {
      parts.receives.refuse(CLOSED);
    }
    parts.streams.failAll(stream -> true, CLOSED);
    parts.target.breakOffAnswers(channel -> true);
    parts.receiveContext.dropUnexpected();
  }

  private boolean isDrained() {
    return parts.transmitter.pendingCount() == 0 && parts.port.isDrained(parts.peers);
  }

  /** Waits out the linger time even if interrupted, since giving up early would lose messages. */
  private boolean linger() {
    return everything.awaitUninterruptibly(
        this::isDrained,
        "the transmits of " + parts.owner + " to leave before it closes",
        config.lingerNanos);
  }
}
