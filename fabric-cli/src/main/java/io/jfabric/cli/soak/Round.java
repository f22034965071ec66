package io.jfabric.cli.soak;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What all stations do in one round. Each feature has odds of its own, "one in so many" and often
 * never: an even mix of everything would seldom fill a queue or stay on a short path.
 */
final class Round {
  private static final int TINY_BYTES = 72;

  final int number;
  final int transmitsEach;
  final int accessOdds;
  final int untaggedOdds;
  final int injectOdds;
  final int generalFormOdds;
  final int cancelOdds;
  final int fenceOdds;
  final int triggerOdds;
  final int anySourceOdds;
  final int maskOdds;
  final int multiReceiveOdds;
  final int peekOdds;
  final int truncationOdds;
  final int exactFitOdds;
  final int napOdds;

  /** How many transmits in a row go to one peer, on average. */
  final int runLength;

  /** How far receives stray from the order of their messages. */
  final int shuffleDistance;

  /** The most posts between two polls. */
  final int burst;

  /** The station that everyone sends to, or -1. */
  final int hotSpot;

  /** The station whose links a fault will break, or -1. */
  final int victim;

  /** Stations that have nothing left to wait for. */
  final AtomicInteger settled = new AtomicInteger();

  /** Set once the victim's links have been given all the time that they could use. */
  boolean abandoned;

  /** Set once the simulated machine has had nothing to do. */
  boolean fellIdle;

  private final int eagerBytes;
  private final int maxBytes;
  private final int tagCount;
  private final long tagBase;
  private final Slabs.@Nullable Kind memory;

  Round(int number, Dice dice, Setup setup, long operationsLeft, boolean shortRun, int victim) {
    this.number = number;
    this.victim = victim;
    eagerBytes = setup.eagerBytes;
    // Long rounds of small, plain traffic are cheap, and are what wraps rings and wins races.
    boolean plain = victim < 0 && dice.oneIn(shortRun ? 6 : 2);
    if (plain) {
      maxBytes = TINY_BYTES;
    } else if (dice.oneIn(48)) {
      maxBytes = Noise.MAX_PAYLOAD_BYTES;
    } else {
      maxBytes = dice.oneOf(TINY_BYTES, 300, 600, 600, 4200, 4200, 20 << 10, 132 << 10);
    }
    int affordable =
        Math.clamp(
            (4 << 20) / setup.endpoints / maxBytes, 1, plain ? 1500 : dice.oneOf(20, 50, 200));
    long wanted = Math.min(affordable, operationsLeft / setup.endpoints / (shortRun ? 4 : 2));
    transmitsEach = (int) Math.max(wanted, Math.min(affordable, 8));
    accessOdds = plain ? dice.oneOf(0, 0, 64) : dice.oneOf(0, 0, 16, 4, 1);
    untaggedOdds = dice.oneOf(0, 0, 0, 8, 2, 1);
    injectOdds = plain ? dice.oneOf(0, 0, 64) : dice.oneOf(0, 16, 3, 1);
    generalFormOdds = plain ? dice.oneOf(0, 32) : dice.oneOf(0, 16, 4, 1);
    anySourceOdds = plain ? dice.oneOf(0, 0, 1) : dice.oneOf(0, 16, 3, 1);
    cancelOdds = plain ? 0 : dice.oneOf(0, 0, 32, 8);
    fenceOdds = plain ? 0 : dice.oneOf(0, 0, 64, 16);
    triggerOdds = plain ? 0 : dice.oneOf(0, 0, 32, 8);
    maskOdds = plain ? 0 : dice.oneOf(0, 16, 3);
    multiReceiveOdds = plain ? 0 : dice.oneOf(0, 0, 32, 8);
    peekOdds = plain ? 0 : dice.oneOf(0, 0, 32, 8);
    truncationOdds = plain ? 0 : dice.oneOf(0, 0, 32, 8);
    exactFitOdds = plain ? 0 : dice.oneOf(0, 16, 2);
    napOdds = dice.oneOf(0, 64, 8);
    runLength = dice.oneOf(1, 16, 64, 256);
    shuffleDistance = dice.oneOf(1, 1, 8, 200);
    burst = dice.oneOf(4, 64, 256, 256);
    hotSpot = dice.oneIn(6) ? dice.below(setup.endpoints) : -1;
    tagCount = dice.oneOf(1, 4, 64, 1 << 20);
    tagBase = dice.oneIn(2) ? 0 : dice.bits();
    memory = !plain && dice.oneIn(3) ? null : dice.oneOf(Slabs.Kind.ALL);
  }

  /** Whether operations between two stations may fail. */
  boolean dooms(int from, int to) {
    return from != to && (from == victim || to == victim);
  }

  long tag(Dice dice) {
    return tagBase ^ dice.below(tagCount);
  }

  Slabs.Kind memory(Dice dice) {
    return memory != null ? memory : dice.oneOf(Slabs.Kind.ALL);
  }

  /** Often at the eager limit, or at a power of two less a header, where protocols change. */
  int size(Dice dice) {
    int powers = Integer.SIZE - Integer.numberOfLeadingZeros(maxBytes);
    int power = 1 << (dice.oneIn(2) ? dice.below(powers) : powers - 1 - dice.below(3));
    int bytes =
        switch (dice.below(8)) {
          case 0 -> eagerBytes <= maxBytes ? eagerBytes - 1 + dice.below(3) : Long.BYTES;
          case 1, 2 -> power - 1 + dice.below(3);
          case 3 -> power - dice.below(TINY_BYTES);
          case 4 -> dice.below(TINY_BYTES);
          default -> dice.below(2 * power);
        };
    return Math.min(Math.abs(bytes), maxBytes);
  }
}
