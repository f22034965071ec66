package io.jfabric.cli.perf;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a measurement needs to know of the virtual machine that it runs in. */
final class Jvm {
  private static final Duration NAP = Duration.ofMillis(12);
  private static final int MAX_NAPS = 40;

  /** The code between the phases is compiled too, a little at a time. */
  private static final long TRIVIAL_COMPILATION_MILLIS = 15;

  private final OperatingSystemMXBean process =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

  private final @Nullable CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
  private long compiledMillis;

  long allocatedBytes() {
    return threads.getCurrentThreadAllocatedBytes();
  }

  /**
   * Sleeps while other threads of the process are busy. Spinning ranks can take every core, and the
   * compiler would then finish during the measurement.
   *
   * @return whether the compiler has had work since the last call
   */
  boolean yieldToCompiler() throws InterruptedException {
    int naps = 0;
    long before;
    do {
      before = process.getProcessCpuTime();
      Thread.sleep(NAP);
    } while (process.getProcessCpuTime() != before && ++naps < MAX_NAPS);
    long compiledBeforeMillis = compiledMillis;
    compiledMillis = compiler == null ? 0 : compiler.getTotalCompilationTime();
    return naps > 1 || compiledMillis - compiledBeforeMillis > TRIVIAL_COMPILATION_MILLIS;
  }
}
