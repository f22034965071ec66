package io.jfabric.transports.shm;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one thread, while any device is open, that looks for dead peers, so that no poll needs a
 * clock or a system call for it.
 */
final class Watchdog {
  private static final long TICK_NANOS = 250_000_000;

  /** Peers are probed in turns: at least this many a tick, and all of them within so many ticks. */
  private static final int LEAST_PROBES = 16;

  private static final int TICKS_PER_ROUND = 8;

  private static final Set<ShmDevice> DEVICES = ConcurrentHashMap.newKeySet();
  private static @Nullable Watchdog running;

  private final Thread thread = newThread("jfabric-shm-watchdog").daemon().unstarted(this::watch);
  private final ExitCleaner cleaner = new ExitCleaner(DEVICES);
  private final ArrayDeque<Path> unprobed = new ArrayDeque<>();
  private volatile boolean stopped;

  private Watchdog() {}

  static synchronized void add(ShmDevice device) {
    DEVICES.add(device);
    if (running == null) {
      Watchdog started = new Watchdog();
      running = started;
      started.thread.start();
      started.cleaner.install();
    }
  }

  static synchronized void remove(ShmDevice device) {
    DEVICES.remove(device);
    Watchdog last = running;
    if (DEVICES.isEmpty() && last != null) {
      running = null;
      last.stopped = true;
      LockSupport.unpark(last.thread);
      last.cleaner.uninstall();
    }
  }

  static Thread.Builder.OfPlatform newThread(String name) {
    return Thread.ofPlatform().name(name).inheritInheritableThreadLocals(false);
  }

  private void watch() {
    while (!stopped) {
      Thread.interrupted();
      LockSupport.parkNanos(TICK_NANOS);
      Set<Path> dead = probeSome();
      DEVICES.forEach(device -> device.tick(dead));
    }
  }

  private Set<Path> probeSome() {
    Set<Path> watched = new LinkedHashSet<>();
    DEVICES.forEach(device -> device.peers().forEach(peer -> watched.add(peer.folder)));
    DEVICES.forEach(device -> watched.remove(device.folder.path));
    if (unprobed.isEmpty()) {
      unprobed.addAll(watched);
    }
    Set<Path> dead = new HashSet<>();
    for (int left = Math.max(LEAST_PROBES, Math.ceilDiv(watched.size(), TICKS_PER_ROUND));
        left > 0 && !unprobed.isEmpty(); ) {
      Path folder = unprobed.remove();
      if (watched.contains(folder)) {
        left--;
        if (Liveness.isDead(folder)) {
          dead.add(folder);
        }
      }
    }
    return dead;
  }
}
