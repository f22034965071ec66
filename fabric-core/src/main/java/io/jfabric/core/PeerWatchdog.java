package io.jfabric.core;

import io.jfabric.ErrorCode;
import io.jfabric.Setting;
import io.jfabric.internal.Quantities;
import java.util.HashSet;
import java.util.Set;

/**
 * Drops the peers that stay silent for {@link Setting#PEER_TIMEOUT} while a transfer waits for
 * them.
 */
final class PeerWatchdog {
  private static final int CHECKS_PER_TIMEOUT = 4;

  private final CoreEndpoint endpoint;
  private final long timeoutNanos;
  private final Timers.Timer timer;

  PeerWatchdog(CoreEndpoint endpoint) {
    this.endpoint = endpoint;
    timeoutNanos = endpoint.domain.config.peerTimeoutNanos;
    timer = endpoint.domain.timers.create(this::check);
    timer.start(Math.ceilDiv(timeoutNanos, CHECKS_PER_TIMEOUT));
  }

  void stop() {
    timer.stop();
  }

  private void check() {
    Set<Channel> awaited = new HashSet<>(endpoint.flows.awaitedChannels());
    endpoint
        .transmitter
        .select(transmit -> transmit.channel != null)
        .forEach(transmit -> awaited.add(transmit.channel()));
    for (Channel channel : endpoint.peers.channels()) {
      // A link that takes the pieces of a stream is being emptied by the peer, so that counts as
      // life too.
      long traffic = channel.arrivals + channel.outbox.piecesTaken;
      channel.silentChecks =
          awaited.contains(channel) && traffic == channel.watchedTraffic
              ? channel.silentChecks + 1
              : 0;
      channel.watchedTraffic = traffic;
      if (channel.silentChecks > CHECKS_PER_TIMEOUT) {
        channel.drop(
            ErrorCode.ETIMEDOUT,
            "it was silent for "
                + Quantities.formatNanos(timeoutNanos)
                + ", the limit of "
                + Setting.PEER_TIMEOUT);
      }
    }
    timer.start(Math.ceilDiv(timeoutNanos, CHECKS_PER_TIMEOUT));
  }
}
