package io.jfabric.testkit.load;

import java.time.Duration;

/** What stands in for the process, to the classes of one loader. */
public interface RankSystem {
  /** In place of {@link System#exit}. Does not return. */
  void exit(int status);

  /** In place of {@link Thread#sleep(Duration)}. */
  void sleep(Duration time) throws InterruptedException;
}
