package io.jfabric.cli.sim;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends the JVM with one line once its heap is full. Left alone, it would collect for minutes, or
 * lose the error in a thread of the JDK and hang.
 */
final class HeapWatch implements AutoCloseable {
  private static final long PERIOD_NANOS = 100_000_000;
  private static final String NO_SPACE = "Java heap";
  private static final String NO_GAIN = "GC overhead";
  private static final String NO_DIRECT_MEMORY = "Cannot reserve";
  private static final int MAX_CAUSES = 16;
  private static final double FULL = 0.8;

  /** A full heap that is collected for this share of so long a time is as good as exhausted. */
  private static final double COLLECTING = 0.95;

  private static final long COLLECTING_MILLIS = 5_000;

  private final Runtime runtime = Runtime.getRuntime();
  private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);
  private final Thread watcher = Thread.ofPlatform().daemon().name("heap").unstarted(this::watch);
  private final byte[] line;
  private volatile boolean closed;

  /** The JVM clears it before it throws {@link OutOfMemoryError}. */
  private SoftReference<Object> canary = new SoftReference<>(new Object());

  private long sinceMillis = -1;
  private long collectedMillis;

  HeapWatch(boolean sharedStatics) {
    line = ("fabric sim: " + advice(sharedStatics) + "\n").getBytes(StandardCharsets.UTF_8);
    // Halting loads a class, for which there would be no room. This loads it too.
    runtime.removeShutdownHook(watcher);
    watcher.start();
  }

  /** What to do about a rank's failure, if that is for want of memory. */
  static Optional<String> adviceOn(Throwable thrown, boolean sharedStatics) {
    if (isCauseOf(thrown)) {
      return Optional.of(advice(sharedStatics));
    }
    return hasCause(thrown, NO_DIRECT_MEMORY)
        ? Optional.of(
            "the ranks have run out of direct memory, which they share: give more with -J-Xmx or -J-XX:MaxDirectMemorySize, or simulate fewer ranks")
        : Optional.empty();
  }

  private static String advice(boolean sharedStatics) {
    long heap = Runtime.getRuntime().maxMemory();
    return "the ranks have run out of heap, of which they share "
        + (heap >> 20)
        + " MiB: give more, as in -J-Xmx"
        + Math.ceilDiv(2 * heap, 1L << 30)
        + "g, or simulate fewer ranks"
        + (sharedStatics ? "" : ", or load the program once with --shared-statics");
  }

  /**
   * Allocates nothing. The error may be wrapped: a JVM with no room throws one instance again and
   * again, which try-with-resources turns into an {@link IllegalArgumentException}.
   */
  static boolean isCauseOf(Throwable thrown) {
    return hasCause(thrown, NO_SPACE) || hasCause(thrown, NO_GAIN);
  }

  private static boolean hasCause(Throwable thrown, String start) {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
      String message = cause instanceof OutOfMemoryError ? cause.getMessage() : null;
      if (message != null && message.startsWith(start)) {
        return true;
      }
      cause = cause.getCause();
    }
    return false;
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(watcher);
  }

  /** Says so and ends the JVM, without allocating. */
  synchronized void halt() {
    try {
      err.write(line);
    } catch (IOException _) {
      // The exit code still tells.
    } finally {
      runtime.halt(1);
    }
  }

  private void watch() {
    try {
      while (!closed && !isExhausted()) {
        LockSupport.parkNanos(PERIOD_NANOS);
      }
    } catch (OutOfMemoryError _) {
      // There is no room even to look.
    }
    if (!closed) {
      halt();
    }
  }

  private boolean isExhausted() {
    boolean cleared = canary.get() == null;
    if (runtime.totalMemory() - runtime.freeMemory() >= FULL * runtime.maxMemory()) {
      return cleared || onlyCollects();
    }
    sinceMillis = -1;
    if (cleared) {
      canary = new SoftReference<>(new Object());
    }
    return false;
  }

  private boolean onlyCollects() {
    long now = System.nanoTime() / 1_000_000;
    if (sinceMillis != -1 && now - sinceMillis < COLLECTING_MILLIS) {
      return false;
    }
    long collected = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      // Concurrent collectors run beside the program, and report their pauses apart.
      collected += collector.getName().endsWith("Cycles") ? 0 : collector.getCollectionTime();
    }
    boolean only =
        sinceMillis != -1 && collected - collectedMillis >= COLLECTING * (now - sinceMillis);
    sinceMillis = now;
    collectedMillis = collected;
    return only;
  }
}
