package io.jfabric.sim.engine;

import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import jdk.management.VirtualThreadSchedulerMXBean;

/** What the watchdog needs to know of the JVM's threads, from their stacks. */
final class Carriers {
  private Carriers() {}

  /**
   * A virtual thread that waits within a class initialiser keeps its carrier. Gives the JVM more
   * carriers than there are such threads, or no other rank could run.
   */
  static void outnumber(Stream<Thread> threads) {
    long pinned = threads.filter(thread -> isIn(thread, "<clinit>")).count();
    if (pinned == 0) {
      return;
    }
    var scheduler = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
    if (scheduler.getParallelism() <= pinned) {
      scheduler.setParallelism(Math.clamp(2 * pinned, 1, Short.MAX_VALUE));
    }
  }

  /** A sleep ends by itself and means to; any other timed wait is waiting for somebody. */
  static boolean waitsWithTimeOut(Thread thread) {
    return thread.getState() == Thread.State.TIMED_WAITING && !isIn(thread, "sleep");
  }

  private static boolean isIn(Thread thread, String method) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals(method));
  }
}
