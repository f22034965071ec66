package io.jfabric.core;

import io.jfabric.ErrorCode;
import io.jfabric.Setting;
import io.jfabric.core.peer.PeerTable;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.progress.Timers;
import io.jfabric.core.stream.InboundStreams;
import io.jfabric.core.transmit.Transmitter;
import io.jfabric.core.wire.Failure;
import io.jfabric.internal.Quantities;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Drops the peers that stay silent for {@link Setting#PEER_TIMEOUT} while a transfer waits for
 * them.
 */
final class PeerWatchdog {
  private static final int CHECKS_PER_TIMEOUT = 4;

  private final PeerTable peers;
  private final Transmitter transmitter;
  private final InboundStreams streams;
  private final long timeoutNanos;
  private final Timers.Timer timer;

  /** The channels that a transfer waited for at the last check. */
  private Map<VirtualChannel, Silence> silences = Map.of();

  /** A channel's traffic, and how many checks have found it the same. */
  private record Silence(long traffic, int checks) {}

  PeerWatchdog(EndpointParts parts, long timeoutNanos, Timers timers) {
    peers = parts.peers;
    transmitter = parts.transmitter;
    streams = parts.streams;
    this.timeoutNanos = timeoutNanos;
    timer = timers.create(this::check);
  }

  void start() {
    timer.start(Math.ceilDiv(timeoutNanos, CHECKS_PER_TIMEOUT));
  }

  void stop() {
    timer.stop();
  }

  private void check() {
    Set<VirtualChannel> awaited = new HashSet<>(streams.awaitedChannels());
    transmitter
        .select(transmit -> transmit.channelIfAny() != null)
        .forEach(transmit -> awaited.add(transmit.channel()));
    Map<VirtualChannel, Silence> before = silences;
    silences = new HashMap<>();
    for (VirtualChannel channel : peers.channels()) {
      if (awaited.contains(channel)) {
        Silence last = before.get(channel);
        int checks = last != null && last.traffic() == channel.traffic() ? last.checks() + 1 : 0;
        silences.put(channel, new Silence(channel.traffic(), checks));
        if (checks >= CHECKS_PER_TIMEOUT) {
          channel.drop(
              new Failure(
                  ErrorCode.ETIMEDOUT,
                  "the peer was silent for "
                      + Quantities.formatNanos(timeoutNanos)
                      + ", the limit of "
                      + Setting.PEER_TIMEOUT));
        }
      }
    }
    start();
  }
}
