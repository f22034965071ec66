package io.jfabric.launch.load;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URL;
import java.time.Duration;
import java.util.Enumeration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What rewritten classes call. Each stand-in takes the receiver of its original first. */
public final class RankCalls {
  private static final StackWalker WALKER =
      StackWalker.getInstance(
          Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES));

  /** When the calling thread last came back from the library; unset while it is in there. */
  private static final ThreadLocal<@Nullable Long> COMPUTING_SINCE = new ThreadLocal<>();

  private RankCalls() {}

  /** A pool's thread has another context loader, so the caller's class says whose call it is. */
  public static Optional<RankSystem> callersSystem() {
    return callersLoader().map(loader -> loader.system);
  }

  private static Optional<RankLoader> callersLoader() {
    return WALKER.walk(
        frames ->
            frames
                .map(frame -> frame.getDeclaringClass().getClassLoader())
                .filter(RankLoader.class::isInstance)
                .map(RankLoader.class::cast)
                .findFirst());
  }

  /** As {@link #callersSystem}, and quick on a rank's own threads. */
  static RankSystem system() {
    return loader().system;
  }

  static RankLoader loader() {
    return Thread.currentThread().getContextClassLoader() instanceof RankLoader loader
        ? loader
        : callersLoader().orElseThrow();
  }

  /** Undoes what a new thread inherits from a virtual one, which is always a daemon. */
  public static Thread made(Thread thread) {
    if (system().standsForUserThread()) {
      thread.setDaemon(false);
    }
    return thread;
  }

  public static Thread newThread(Runnable task) {
    return made(new Thread(task));
  }

  public static Thread newThread(Runnable task, String name) {
    return made(new Thread(task, name));
  }

  public static Thread.Builder.OfPlatform ofPlatform() {
    return system().standsForUserThread() ? Thread.ofPlatform().daemon(false) : Thread.ofPlatform();
  }

  /** A process has the program on its class path, and this JVM has not. */
  public static ClassLoader getSystemClassLoader() {
    return callersLoader().orElseThrow();
  }

  public static @Nullable URL getSystemResource(String name) {
    return getSystemClassLoader().getResource(name);
  }

  public static Enumeration<URL> getSystemResources(String name) throws IOException {
    return getSystemClassLoader().getResources(name);
  }

  public static @Nullable InputStream getSystemResourceAsStream(String name) {
    return getSystemClassLoader().getResourceAsStream(name);
  }

  public static void setIn(InputStream stream) {
    Redirection.IN.set(stream);
  }

  public static void setOut(PrintStream stream) {
    Redirection.OUT.set(stream);
  }

  public static void setErr(PrintStream stream) {
    Redirection.ERR.set(stream);
  }

  public static void exit(int status) {
    enterLibrary();
    callersSystem().orElseThrow().exit(status);
  }

  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  public static void halt(Runtime runtime, int status) {
    enterLibrary();
    callersSystem().orElseThrow().halt(status);
  }

  public static void addShutdownHook(Runtime runtime, Thread hook) {
    callersSystem().orElseThrow().addShutdownHook(hook);
  }

  public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
    return callersSystem().orElseThrow().removeShutdownHook(hook);
  }

  public static void sleep(long millis) throws InterruptedException {
    sleep(millis, 0);
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    if (millis < 0 || nanos < 0 || nanos > 999_999) {
      Thread.sleep(millis, nanos); // It throws, in its own words.
    }
    sleep(Duration.ofMillis(millis).plusNanos(nanos));
  }

  public static void sleep(TimeUnit unit, long amount) throws InterruptedException {
    sleep(Duration.ofNanos(unit.toNanos(amount)));
  }

  public static void sleep(Duration time) throws InterruptedException {
    if (!(Thread.currentThread().getContextClassLoader() instanceof RankLoader loader)) {
      Thread.sleep(time);
      return;
    }
    boolean timed = COMPUTING_SINCE.get() != null;
    enterLibrary();
    loader.system.sleep(time);
    if (timed) {
      leaveLibrary();
    }
  }

  /** Charges the real time since {@link #leaveLibrary}. */
  public static void enterLibrary() {
    Long since = COMPUTING_SINCE.get();
    if (since != null) {
      long nanos = System.nanoTime() - since;
      COMPUTING_SINCE.remove();
      if (Thread.currentThread().getContextClassLoader() instanceof RankLoader loader) {
        loader.system.charge(Duration.ofNanos(nanos));
      }
    }
  }

  public static void leaveLibrary() {
    // The simulator schedules virtual threads only, and any other that it charged would end that.
    if (Thread.currentThread().isVirtual()) {
      COMPUTING_SINCE.set(System.nanoTime());
    }
  }

  /** Charges what the calling thread has computed so far, if that is being timed. */
  public static void chargeSoFar() {
    if (COMPUTING_SINCE.get() != null) {
      enterLibrary();
      leaveLibrary();
    }
  }

  /** The calling thread gives up its turn, and what others do meanwhile is not its computing. */
  public static void stopClock() {
    COMPUTING_SINCE.remove();
  }
}
