package io.jfabric.core.spi;

import io.jfabric.internal.live.LiveRank;
import java.security.SecureRandom;
import java.util.concurrent.locks.LockSupport;

/** {@link Scheduler#system()}. */
final class SystemScheduler implements Scheduler {
  private final SpinPolicy spins = new SpinPolicy(LiveRank.current()::isOversubscribed);

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public long randomLong() {
    return Chance.SOURCE.nextLong();
  }

  @Override
  public void idle() {}

  @Override
  public int briefPolls() {
    return spins.briefPolls();
  }

  @Override
  public boolean spin(long idleNanos) {
    return spins.spin(idleNanos);
  }

  @Override
  public void timedOut() {
    spins.timedOut();
  }

  @Override
  public void park(long timeoutNanos) {
    LockSupport.parkNanos(timeoutNanos);
  }

  @Override
  public void unpark(Thread thread) {
    LockSupport.unpark(thread);
  }

  @Override
  public void startDaemon(String name, Runnable task) {
    Thread.ofPlatform().daemon().name(name).start(task);
  }

  private static final class Chance {
    static final SecureRandom SOURCE = new SecureRandom();
  }
}
