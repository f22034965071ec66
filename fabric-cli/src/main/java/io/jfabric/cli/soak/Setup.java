package io.jfabric.cli.soak;

import io.jfabric.Capability;
import io.jfabric.CompletionLevel;
import io.jfabric.Hints;
import io.jfabric.Ordering;
import io.jfabric.Progress;
import io.jfabric.Setting;
import io.jfabric.Threading;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** How a seed opens its endpoints. Limits are often tight, so that traffic runs into them. */
final class Setup {
  final int endpoints;
  final int eagerBytes;
  final int unexpectedBytes;
  final int queueSize;
  final int minMultiReceiveBytes;

  /** The part of each region that one initiator has to itself. */
  final int windowBytes;

  final boolean ordered;
  final boolean directed;
  final boolean namesSource;
  final boolean counted;
  final boolean selective;
  final CompletionLevel level;

  private final int transmitSlots;
  private final int receiveSlots;
  private final int ringBytes;
  private final Threading threading;
  private final Progress progress;

  Setup(Dice dice, Soak.Options options) {
    endpoints = options.endpoints();
    eagerBytes = dice.oneOf(16 << 10, 16 << 10, 16 << 10, 0, 100, 1 << 10, 64 << 10, 256 << 10);
    unexpectedBytes = dice.oneOf(16 << 20, 16 << 20, 0, 20 << 10, 200 << 10);
    transmitSlots = dice.oneOf(16_384, 16_384, 16_384, 4, 64);
    receiveSlots = dice.oneOf(65_536, 65_536, 16, 200);
    queueSize = dice.oneOf(1024, 1024, 1024, 4, 64);
    ringBytes = dice.oneOf(256 << 10, 32 << 10);
    minMultiReceiveBytes = dice.oneOf(64, 1, 300);
    int wantedWindowBytes = dice.oneIn(32) ? 1100 << 10 : dice.oneOf(2 << 10, 9 << 10, 72 << 10);
    windowBytes = Math.min(wantedWindowBytes, (32 << 20) / (endpoints * endpoints)) & -Long.BYTES;
    ordered = dice.oneIn(3);
    directed = !dice.oneIn(4);
    namesSource = !dice.oneIn(4);
    counted = dice.oneIn(2);
    selective = dice.oneIn(8);
    level =
        dice.oneIn(4) ? dice.oneOf(List.of(CompletionLevel.values())) : CompletionLevel.TRANSMIT;
    threading = dice.oneIn(2) ? Threading.DOMAIN : Threading.SAFE;
    boolean automatic = dice.oneIn(16) && threading == Threading.SAFE && options.threads() > 1;
    progress = automatic ? Progress.AUTO : Progress.MANUAL;
  }

  Hints hints(String provider) {
    return hints(provider, ordered ? Set.of(Ordering.values()) : Set.of());
  }

  Hints hints(String provider, Set<Ordering> orders) {
    Hints.Builder hints =
        Hints.builder()
            .provider(provider)
            .capabilities(
                Capability.MESSAGE,
                Capability.TAGGED,
                Capability.RMA,
                Capability.ATOMIC,
                Capability.MULTI_RECEIVE,
                Capability.TRIGGER,
                Capability.FENCE)
            .threading(threading)
            .progress(progress)
            .set(Setting.EAGER_BYTES, (long) eagerBytes)
            .set(Setting.UNEXPECTED_BYTES, (long) unexpectedBytes)
            .set(Setting.UNEXPECTED_ANNOUNCEMENTS, (long) unexpectedBytes / 256)
            .set(Setting.TRANSMIT_SLOTS, (long) transmitSlots)
            .set(Setting.RECEIVE_SLOTS, (long) receiveSlots)
            .set(Setting.SHM_RING_BYTES, (long) ringBytes)
            .set(Setting.LINGER, Duration.ofMillis(200));
    orders.forEach(hints::ordering);
    if (directed) {
      hints.capabilities(Capability.DIRECTED_RECEIVE);
    }
    if (namesSource) {
      hints.capabilities(Capability.SOURCE);
    }
    if (counted) {
      hints.capabilities(Capability.RMA_EVENT);
    }
    return hints.build();
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "eager limit %d, unexpected bytes %d, slots %d and %d, queue %d, ring %d, level %s,"
            + " threading %s, progress %s%s%s%s%s",
        eagerBytes,
        unexpectedBytes,
        transmitSlots,
        receiveSlots,
        queueSize,
        ringBytes,
        level,
        threading,
        progress,
        ordered ? ", all orders" : "",
        directed ? ", directed receives" : "",
        counted ? ", counters" : "",
        selective ? ", selective completion" : "");
  }
}
