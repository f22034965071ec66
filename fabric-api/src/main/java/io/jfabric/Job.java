package io.jfabric;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.HostName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's view of the parallel program that it belongs to, the same under a launcher and in a
 * simulation. Code that takes its time, sleep and threads from here replays exactly in the
 * simulator. Thread-safe, but a rank enters one barrier at a time.
 */
public interface Job {
  /** A stretch of one thread's time that the program has named. That thread closes it. */
  interface Region extends AutoCloseable {
    /** Records nothing. */
    Region NONE = () -> {};

    @Override
    void close();
  }

  /**
   * The calling rank's job: its simulation's, else its launcher's, else a job of one. Under a
   * launcher, the first call waits for every rank to make it.
   *
   * @throws FabricException if many ranks were started in a way that they cannot join each other
   */
  static Job current() {
    return Jobs.current();
  }

  /** This rank's number, from 0. */
  int rank();

  /** The number of ranks. */
  int size();

  /** The ranks on this host, ascending, this one included. */
  List<Integer> localRanks();

  /** The name of this rank's host, for people to read; in a simulation, its node's. */
  default String hostName() {
    return HostName.ofThisHost();
  }

  /**
   * A random secret that every rank of a launched job shares, and by which its endpoints know each
   * other on a network. Empty where no launcher started the ranks.
   */
  default Optional<String> authKey() {
    return Optional.empty();
  }

  /** Publishes a value of this rank's, which every rank can {@link #get} after the next barrier. */
  void put(String key, String value);

  /**
   * The value that a rank {@link #put} before the last barrier.
   *
   * @throws IllegalArgumentException if there is no such rank, or it published no such key
   */
  String get(int rank, String key);

  /**
   * Waits until every rank has entered the barrier. No endpoint makes progress meanwhile, so use
   * {@link #barrier(ProgressSet)} while a peer may still reach for this rank.
   */
  void barrier() throws InterruptedException;

  /** Waits likewise, and keeps the set progressing so that peers can finish their transfers. */
  void barrier(ProgressSet progress) throws InterruptedException;

  /** Shows the reason and ends every rank of the job. Does not return. */
  void abort(int exitCode, String reason);

  /**
   * While a reason is set, the end of this rank aborts the job, even with exit code 0. A library
   * sets one for as long as other ranks would wait for this one, and clears it with null. Without
   * other ranks it may do nothing. A shutdown hook may use the job while a reason is set.
   */
  default void abortOnExit(@Nullable String reason) {}

  /**
   * Sets what this rank does once its {@code main} has returned and its other threads have ended,
   * daemons aside, and before its shutdown hooks. It does not run after {@link System#exit} or a
   * failure, unless that is an exception which only the program's own handler sees, under plain
   * {@code java}. A library can finish there what the program has left open. Without other ranks it
   * may do nothing.
   *
   * @param action replaces the one before; null for none
   */
  default void afterLastThread(@Nullable Runnable action) {}

  /**
   * Names the calling thread's time until the result is closed, for a report or a trace. Regions
   * may nest. When none is written, this does nothing and allocates nothing.
   *
   * {@snippet :
   * try (var _ = job.region("halo")) {
   *   exchangeHalos();
   * }
   * }
   */
  default Region region(String name) {
    requireNonNull(name, "name");
    Profiler profiler = profiler();
    return profiler == null ? Region.NONE : profiler.region(name);
  }

  /** What a library tells of its calls, or null if no report or trace is being written. */
  default @Nullable Profiler profiler() {
    return null;
  }

  /** A clock for differences, like {@link System#nanoTime()}; virtual in a simulation. */
  default long nanoTime() {
    return System.nanoTime();
  }

  /** Sleeps by the clock of {@link #nanoTime()}. */
  default void sleep(Duration time) throws InterruptedException {
    Thread.sleep(time);
  }

  /**
   * Tells a simulation that the calling thread has computed for this long, which otherwise takes no
   * virtual time. Does nothing in a real run, so production code can call it.
   */
  default void charge(Duration time) {}

  /** Starts a thread of this rank. A simulation schedules it as it does a rank. */
  default Thread startThread(String name, Runnable task) {
    return Thread.ofPlatform().name(name).start(task);
  }

  /** Waits for a thread from {@link #startThread} to end. */
  default void join(Thread thread) throws InterruptedException {
    thread.join();
  }

  /**
   * This rank's one instance of a type, made on first use. It stands in for a static field in a
   * library whose ranks may share a JVM. A launcher that runs ranks as threads closes an {@link
   * AutoCloseable} instance when its rank ends.
   */
  <T> T local(Class<T> type, Supplier<? extends T> factory);
}
