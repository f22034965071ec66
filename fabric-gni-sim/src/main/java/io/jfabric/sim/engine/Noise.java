package io.jfabric.sim.engine;

/**
 * The operating system's interruptions of each rank's core. There is one in every interval, at a
 * moment and for a time that follow from the seed, the rank and the interval's number alone.
 */
public final class Noise {
  /** Longer work loses the mean share of its time, which spares going through its intervals. */
  private static final int MAX_INTERVALS = 10_000;

  private final long seed;
  private final long intervalPicos;
  private final long meanPicos;

  /** Lengths are uniform from 0 to twice the mean, which is at most half the interval. */
  public Noise(long seed, long meanPicos, long intervalPicos) {
    if (2 * meanPicos > intervalPicos) {
      throw new IllegalArgumentException(
          "noise.ns is "
              + Picos.toNanos(meanPicos)
              + ", but can be at most half of noise.interval.ns, which is "
              + Picos.toNanos(intervalPicos));
    }
    this.seed = Engine.mix(seed);
    this.meanPicos = meanPicos;
    this.intervalPicos = intervalPicos;
  }

  /** When a rank has done some work that it could begin at a time. */
  long endOf(int rank, long startPicos, long workPicos) {
    if (workPicos / intervalPicos > MAX_INTERVALS || startPicos > Picos.NEVER / 2) {
      return Picos.plus(
          startPicos, (long) ((double) workPicos * intervalPicos / (intervalPicos - meanPicos)));
    }
    long now = startPicos;
    long left = workPicos;
    for (long interval = now / intervalPicos; ; interval++) {
      long draw = Engine.mix(Engine.mix(seed + rank) + interval);
      long length = Math.floorMod(draw, 2 * meanPicos + 1);
      long begins =
          interval * intervalPicos + Math.floorMod(Engine.mix(draw), intervalPicos - length + 1);
      if (now + left < begins) {
        return now + left;
      } else if (now < begins + length) {
        left -= Math.max(0, begins - now);
        now = begins + length;
      }
    }
  }
}
