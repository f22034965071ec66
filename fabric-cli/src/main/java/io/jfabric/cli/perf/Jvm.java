package io.jfabric.cli.perf;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** What a measurement needs to know of the virtual machine that it runs in. */
final class Jvm {
  private static final Duration NAP = Duration.ofMillis(12);
  private static final int MAX_NAPS = 40;

  private final OperatingSystemMXBean process =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

  long allocatedBytes() {
    return threads.getCurrentThreadAllocatedBytes();
  }

  /**
   * Sleeps while other threads of the process are busy. Spinning ranks can take every core, and the
   * compiler would then finish during the measurement.
   *
   * @return whether any were
   */
  boolean yieldToCompiler() throws InterruptedException {
    int naps = 0;
    long before;
    do {
      before = process.getProcessCpuTime();
      Thread.sleep(NAP);
    } while (process.getProcessCpuTime() != before && ++naps < MAX_NAPS);
    return naps > 1;
  }
}
