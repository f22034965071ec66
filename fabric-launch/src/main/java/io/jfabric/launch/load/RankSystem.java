package io.jfabric.launch.load;

import java.time.Clock;
import java.time.Duration;

/** What stands in for the process, to the classes of one loader. */
public interface RankSystem {
  /** In place of {@link System#exit}. Does not return. */
  void exit(int status);

  /** In place of {@link Runtime#halt}. Does not return. */
  default void halt(int status) {
    exit(status);
  }

  /** In place of {@link Runtime#addShutdownHook}. */
  void addShutdownHook(Thread hook);

  /** In place of {@link Runtime#removeShutdownHook}. */
  boolean removeShutdownHook(Thread hook);

  /** In place of {@link System#nanoTime}, in simulated classes. */
  default long nanoTime() {
    return System.nanoTime();
  }

  /** In place of {@link Clock#systemUTC}, in simulated classes. */
  default Clock clock() {
    return Clock.systemUTC();
  }

  /** Whether the caller is a virtual thread where a process would have one that is no daemon. */
  default boolean standsForUserThread() {
    return false;
  }

  /** The calling thread has computed for this long, in classes that are timed. */
  default void charge(Duration time) {}

  /** In place of {@link Thread#sleep(Duration)}. */
  void sleep(Duration time) throws InterruptedException;
}
