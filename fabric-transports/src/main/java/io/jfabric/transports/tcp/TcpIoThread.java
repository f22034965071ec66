package io.jfabric.transports.tcp;

import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The one thread of this JVM that looks after sockets while the application does not poll. It runs
 * while a device is open or a closed link still has bytes to deliver. It never calls the core.
 *
 * <p>Any thread may call {@link #acquire}, {@link #release}, {@link #post} and {@link #await}; the
 * rest is for the I/O thread.
 */
final class TcpIoThread {
  private static final Logger LOG = Loggers.of(TcpIoThread.class);

  /** Enough for the sockets of a closed device to hear from peers that are running. */
  private static final Duration CLOSE_WAIT = Duration.ofMillis(100);

  private static final Object LOCK = new Object();
  private static @Nullable TcpIoThread current;

  private final Selector selector;
  private final Thread thread;
  private final Thread exitHook = new Thread(this::delayExit, "jfabric-tcp-exit");
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final TreeSet<Timer> timers = new TreeSet<>();
  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
  private final long originNanos = System.nanoTime();
  private long timersMade;
  private int devices;
  private volatile boolean exiting;

  /** A task that waits for its time. */
  record Timer(long dueNanos, long number, Runnable task) implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      int byTime = Long.compare(dueNanos, other.dueNanos);
      return byTime != 0 ? byTime : Long.compare(number, other.number);
    }
  }

  private TcpIoThread() throws IOException {
    selector = Selector.open();
    thread =
        Thread.ofPlatform()
            .daemon()
            .name("jfabric-tcp")
            .inheritInheritableThreadLocals(false)
            .unstarted(this::run);
  }

  /** Returns the I/O thread, which stays at least until {@link #release}. */
  static TcpIoThread acquire() throws IOException {
    synchronized (LOCK) {
      if (current == null) {
        TcpIoThread started = new TcpIoThread();
        started.thread.start();
        current = started;
      }
      current.devices++;
      return current;
    }
  }

  void release() {
    boolean last;
    synchronized (LOCK) {
      last = --devices == 0;
    }
    if (exiting) {
      // A shutdown hook of the program's closes, perhaps after ours has ended.
      delayExit();
    }
    if (last) {
      selector.wakeup();
      try {
        thread.join(CLOSE_WAIT);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Runs a task on the I/O thread, after those posted before it. */
  void post(Runnable task) {
    tasks.add(task);
    selector.wakeup();
  }

  /** Runs a task likewise, and waits until the sockets that it closed are really gone. */
  void await(Runnable task) {
    CompletableFuture.runAsync(
            () -> {
              task.run();
              select(-1);
            },
            this::post)
        .join();
  }

  /** Calls the action whenever the socket is ready, in place of any earlier one. */
  SelectionKey watch(SelectableChannel socket, int operations, Runnable action)
      throws ClosedChannelException {
    return socket.register(selector, operations, action);
  }

  /** A clock that starts at zero. */
  long nowNanos() {
    return System.nanoTime() - originNanos;
  }

  Timer after(long delayNanos, Runnable task) {
    Timer timer = new Timer(nowNanos() + delayNanos, timersMade++, task);
    timers.add(timer);
    return timer;
  }

  void cancel(@Nullable Timer timer) {
    if (timer != null) {
      timers.remove(timer);
    }
  }

  /** The open connections, which keep the I/O thread from leaving. */
  Set<Connection> connections() {
    return connections;
  }

  private void run() {
    whileJvmRuns(() -> Runtime.getRuntime().addShutdownHook(exitHook));
    while (!retire()) {
      // Someone else's interrupt would turn every later select into a spin.
      var _ = Thread.interrupted();
      select(tasks.isEmpty() ? millisToNextTimer() : -1);
      for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
        runSafely(task);
      }
      while (!timers.isEmpty() && timers.first().dueNanos <= nowNanos()) {
        runSafely(timers.removeFirst().task);
      }
    }
    whileJvmRuns(() -> Runtime.getRuntime().removeShutdownHook(exitHook));
    Sockets.close(selector);
  }

  private boolean retire() {
    synchronized (LOCK) {
      boolean idle = devices == 0 && connections.isEmpty();
      if (idle) {
        current = null;
      }
      return idle;
    }
  }

  private long millisToNextTimer() {
    if (timers.isEmpty()) {
      return 0;
    }
    return Math.max(1, Math.ceilDiv(timers.first().dueNanos - nowNanos(), 1_000_000));
  }

  /** Waits for ever if the time is zero, and not at all if it is negative. */
  private void select(long timeoutMillis) {
    try {
      if (timeoutMillis < 0) {
        selector.selectNow(TcpIoThread::dispatch);
      } else {
        selector.select(TcpIoThread::dispatch, timeoutMillis);
      }
    } catch (IOException e) {
      LOG.error("cannot wait for TCP sockets", e);
      LockSupport.parkNanos(CLOSE_WAIT.toNanos());
    }
  }

  private static void dispatch(SelectionKey key) {
    if (key.isValid()) {
      runSafely((Runnable) key.attachment());
    }
  }

  /** Every endpoint of the JVM needs this thread, so it outlives one task's failure. */
  private static void runSafely(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      LOG.error("looking after a TCP connection failed", e);
    }
  }

  private void whileJvmRuns(Runnable changeOfHooks) {
    try {
      changeOfHooks.run();
    } catch (IllegalStateException e) {
      exiting = true;
      LOG.debug("the JVM is already ending", e);
    }
  }

  private void delayExit() {
    exiting = true;
    GracefulClose.awaitDelivery(connections);
  }
}
