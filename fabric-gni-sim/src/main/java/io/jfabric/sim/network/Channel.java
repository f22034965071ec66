package io.jfabric.sim.network;

import io.jfabric.sim.LinkStatistics;
import io.jfabric.sim.engine.Picos;
import java.time.Duration;

/** One direction of a link between two routers. */
final class Channel extends FluidQueue {
  private record Snapshot(
      String name, long bytes, Duration busyTime, long stalls, Duration stallTime, long retries)
      implements LinkStatistics {}

  final int fromRouter;
  final int toRouter;
  final long latencyPicos;

  boolean failed;
  long retries;

  private long carriedBytes;
  private long busyPicos;
  private long stallPicos;

  Channel(
      int fromRouter,
      int toRouter,
      double gigabytesPerSecond,
      long bufferBytes,
      long latencyPicos) {
    super(gigabytesPerSecond, bufferBytes);
    this.fromRouter = fromRouter;
    this.toRouter = toRouter;
    this.latencyPicos = latencyPicos;
  }

  @Override
  void count(long bytes, long servicePicos, long waitPicos) {
    carriedBytes += bytes;
    busyPicos += servicePicos;
    stallPicos = Picos.plus(stallPicos, waitPicos);
  }

  @Override
  public long prefetch() {
    return super.prefetch() + stallPicos;
  }

  boolean wasUsed() {
    return carriedBytes > 0 || retries > 0;
  }

  LinkStatistics snapshot(String name) {
    return new Snapshot(
        name,
        carriedBytes,
        Duration.ofNanos(Picos.toNanos(busyPicos)),
        stalls(),
        Duration.ofNanos(Picos.toNanos(stallPicos)),
        retries);
  }
}
