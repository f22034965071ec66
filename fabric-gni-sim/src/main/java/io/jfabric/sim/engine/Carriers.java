package io.jfabric.sim.engine;

import java.lang.management.ManagementFactory;
import jdk.management.VirtualThreadSchedulerMXBean;

/** The JVM's carriers of virtual threads. Asking the first time loads the JDK's management API. */
final class Carriers {
  private Carriers() {}

  /**
   * A virtual thread keeps its carrier while it computes, spins or waits within a class
   * initialiser. Adds carriers, up to a limit, if other threads queue behind such ones.
   */
  static void addIfAllAreTaken(boolean doubling, int limit) {
    var scheduler = scheduler();
    int carriers = scheduler.getParallelism();
    if (carriers < limit
        && scheduler.getQueuedVirtualThreadCount() > 0
        && scheduler.getMountedVirtualThreadCount() >= carriers) {
      scheduler.setParallelism(Math.min(doubling ? 2 * carriers : carriers + 1, Short.MAX_VALUE));
    }
  }

  static int taken() {
    return scheduler().getMountedVirtualThreadCount();
  }

  private static VirtualThreadSchedulerMXBean scheduler() {
    return ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
  }
}
