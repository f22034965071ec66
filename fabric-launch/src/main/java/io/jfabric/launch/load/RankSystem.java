package io.jfabric.launch.load;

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
  default void addShutdownHook(Thread hook) {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** In place of {@link Runtime#removeShutdownHook}. */
  default boolean removeShutdownHook(Thread hook) {
    return Runtime.getRuntime().removeShutdownHook(hook);
  }

  /** The calling thread has computed for this long, in classes that are timed. */
  default void charge(Duration time) {}

  /** In place of {@link Thread#sleep(Duration)}. */
  void sleep(Duration time) throws InterruptedException;
}
