package io.jfabric.transports.shm;

import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The one thread, while any device is open, that watches for dead peers and answers live ones, so
 * that neither needs a poll, and no poll needs a clock or a system call.
 */
final class Watchdog {
  static final long TICK_NANOS = 250_000_000;

  private static final Logger LOG = Loggers.of(Watchdog.class);
  private static @Nullable Watchdog running;

  private final Selector selector = Selector.open();
  private final Map<Path, ShmDevice> devices = new ConcurrentHashMap<>();
  private final ExitCleaner cleaner = new ExitCleaner(devices.keySet());
  private int users;

  private Watchdog() throws IOException {}

  /** Returns the watchdog, which runs at least until {@link #release}. */
  static synchronized Watchdog acquire() throws IOException {
    if (running == null) {
      Watchdog started = new Watchdog();
      newThread("jfabric-shm-watchdog").daemon().start(started::run);
      running = started;
    }
    running.users++;
    return running;
  }

  void release() {
    synchronized (Watchdog.class) {
      if (--users > 0) {
        // Frees the descriptors of the sockets that the caller has closed.
        selector.wakeup();
        return;
      }
      running = null;
    }
    UnixSockets.closeQuietly(selector);
    cleaner.uninstall();
  }

  void add(Path folder, ShmDevice device) {
    devices.put(folder, device);
    cleaner.install();
  }

  void remove(Path folder) {
    devices.remove(folder);
  }

  MonitorServer serve(ServerSocketChannel livenessSocket, Runnable wake) throws IOException {
    return MonitorServer.start(livenessSocket, selector, wake);
  }

  PeerMonitor monitor(Path peerFolder) {
    return new PeerMonitor(peerFolder, selector, devices.get(peerFolder));
  }

  static Thread.Builder.OfPlatform newThread(String name) {
    return Thread.ofPlatform().name(name).inheritInheritableThreadLocals(false);
  }

  private void run() {
    long tickNanos = System.nanoTime() + TICK_NANOS;
    while (selector.isOpen()) {
      // Someone else's interrupt would turn every later select into a spin.
      var _ = Thread.interrupted();
      try {
        long leftNanos = tickNanos - System.nanoTime();
        if (leftNanos > 0) {
          selector.select(Watchdog::dispatch, Math.ceilDiv(leftNanos, 1_000_000));
        } else {
          tickNanos = System.nanoTime() + TICK_NANOS;
          devices.values().forEach(ShmDevice::tick);
        }
      } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
        // Every domain of the JVM needs this thread, so it outlives a failure.
        if (selector.isOpen()) {
          LOG.error("Watching the shm peers failed", e);
          LockSupport.parkNanos(TICK_NANOS);
        }
      }
    }
  }

  private static void dispatch(SelectionKey key) {
    ((Runnable) key.attachment()).run();
  }
}
