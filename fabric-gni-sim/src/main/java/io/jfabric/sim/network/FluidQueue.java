package io.jfabric.sim.network;

import io.jfabric.sim.engine.Picos;

/**
 * Something that bytes pass at a fixed rate: a stage of a NIC, or a {@link Channel}. It is known by
 * the time at which it will have drained. Packets of different transfers interleave, so a short
 * transfer waits for other short ones, but for only a buffer of a long one.
 */
public sealed class FluidQueue permits Channel {
  private final double picosPerByte;
  private final long bufferPicos;

  double slowdown = 1;

  private long drainedPicos;
  private long shortDrainedPicos;
  private long stalls;

  public FluidQueue(double gigabytesPerSecond, long bufferBytes) {
    this.picosPerByte = Picos.perByte(gigabytesPerSecond);
    this.bufferPicos = servicePicos(bufferBytes);
  }

  /**
   * Queues bytes, and returns when the last of them will have passed.
   *
   * @param leastPicos how long they occupy the queue however few they are
   * @param bulk whether they are a piece of a long transfer
   */
  public final long carry(long nowPicos, long bytes, long leastPicos, boolean bulk) {
    long servicePicos = Math.max(servicePicos(bytes), leastPicos);
    long waitPicos = waitPicos(nowPicos, bulk);
    drainedPicos = Math.max(drainedPicos, nowPicos) + servicePicos;
    if (!bulk) {
      shortDrainedPicos = Math.max(shortDrainedPicos, nowPicos) + servicePicos;
    }
    stalls += waitPicos > 0 ? 1 : 0;
    count(bytes, servicePicos, waitPicos);
    return nowPicos + waitPicos + servicePicos;
  }

  public final long servicePicos(long bytes) {
    return (long) (bytes * picosPerByte * slowdown);
  }

  /** Reads both ends of itself, since it may span two cache lines. */
  public long prefetch() {
    return bufferPicos + stalls;
  }

  public final long stalls() {
    return stalls;
  }

  final long waitPicos(long nowPicos, boolean bulk) {
    long all = drainedPicos - nowPicos;
    if (all <= 0) {
      return 0;
    }
    return bulk ? all : Math.min(all, Math.max(0, shortDrainedPicos - nowPicos) + bufferPicos);
  }

  /** Adds to the statistics that only a link keeps. */
  void count(long bytes, long servicePicos, long waitPicos) {}
}
