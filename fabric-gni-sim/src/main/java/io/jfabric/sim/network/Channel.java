package io.jfabric.sim.network;

import io.jfabric.sim.LinkStatistics;
import io.jfabric.sim.engine.Picos;
import java.time.Duration;

/**
 * Something that bytes pass at a fixed rate: one direction of a link, or a stage of a NIC. It is a
 * fluid queue, known by the time at which it will have drained. Packets of different transfers
 * interleave, so a short transfer waits for other short ones, but for only a buffer of a long one.
 */
public final class Channel {
  private record Snapshot(
      String name, long bytes, Duration busyTime, long stalls, Duration stallTime, long retries)
      implements LinkStatistics {}

  final int fromRouter;
  final int toRouter;
  final long latencyPicos;
  private final double picosPerByte;
  private final long bufferPicos;
  double slowdown = 1;
  boolean failed;
  long retries;
  private long drainedPicos;
  private long shortDrainedPicos;
  private long bytes;
  private long busyPicos;
  private long stalls;
  private long stallPicos;

  /** A stage of a node. */
  public Channel(double gigabytesPerSecond, long bufferBytes) {
    this(-1, -1, gigabytesPerSecond, bufferBytes, 0);
  }

  Channel(
      int fromRouter,
      int toRouter,
      double gigabytesPerSecond,
      long bufferBytes,
      long latencyPicos) {
    this.fromRouter = fromRouter;
    this.toRouter = toRouter;
    this.latencyPicos = latencyPicos;
    this.picosPerByte = Picos.perByte(gigabytesPerSecond);
    this.bufferPicos = servicePicos(bufferBytes);
  }

  /**
   * Queues bytes, and returns when the last of them will have passed.
   *
   * @param leastPicos how long they occupy the channel however few they are
   * @param bulk whether they are a piece of a long transfer
   */
  public long carry(long nowPicos, long byteCount, long leastPicos, boolean bulk) {
    long service = Math.max(servicePicos(byteCount), leastPicos);
    long wait = waitPicos(nowPicos, bulk);
    drainedPicos = Math.max(drainedPicos, nowPicos) + service;
    if (!bulk) {
      shortDrainedPicos = Math.max(shortDrainedPicos, nowPicos) + service;
    }
    bytes += byteCount;
    busyPicos += service;
    if (wait > 0) {
      stalls++;
      stallPicos = Picos.plus(stallPicos, wait);
    }
    return nowPicos + wait + service;
  }

  public long servicePicos(long byteCount) {
    return (long) (byteCount * picosPerByte * slowdown);
  }

  /** Reads both ends of itself, since it spans two cache lines. */
  public long prefetch() {
    return fromRouter + drainedPicos + stallPicos;
  }

  public long stalls() {
    return stalls;
  }

  long waitPicos(long nowPicos, boolean bulk) {
    long all = drainedPicos - nowPicos;
    if (all <= 0) {
      return 0;
    }
    return bulk ? all : Math.min(all, Math.max(0, shortDrainedPicos - nowPicos) + bufferPicos);
  }

  boolean wasUsed() {
    return bytes > 0 || retries > 0;
  }

  LinkStatistics snapshot(String name) {
    return new Snapshot(
        name,
        bytes,
        Duration.ofNanos(Picos.toNanos(busyPicos)),
        stalls,
        Duration.ofNanos(Picos.toNanos(stallPicos)),
        retries);
  }
}
