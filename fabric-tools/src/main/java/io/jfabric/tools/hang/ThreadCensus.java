package io.jfabric.tools.hang;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The platform threads of this JVM at one moment. A virtual thread that runs, sleeps or reads keeps
 * one of those active: its carrier, the scheduler's timer or a poller.
 */
public final class ThreadCensus {
  /** These never act for the program. Any other thread may, unless it is parked with no limit. */
  private static final Set<String> BYSTANDERS =
      Set.of(
          "Reference Handler",
          "Finalizer",
          "Signal Dispatcher",
          "Notification Thread",
          "Attach Listener",
          "Common-Cleaner",
          "DestroyJavaVM",
          "VirtualThread-unblocker",
          "process reaper",
          "fabric-launcher",
          "jfabric-requests",
          "jfabric-tools",
          "jfabric-standby",
          "jfabric-shm-watchdog",
          "jfabric-tcp");

  /** Only a thread that is parked can be woken by nothing but another thread. */
  record Entry(Thread thread, List<StackTraceElement> stack, boolean parked, long wakeUps) {}

  private static long latestSurvey;
  private static @Nullable ThreadCensus latest;

  final List<Entry> entries = new ArrayList<>();

  private ThreadCensus() {
    Map<Long, ThreadInfo> infos = new HashMap<>();
    for (ThreadInfo info : ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, 1)) {
      infos.put(info.getThreadId(), info);
    }
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              if (!BYSTANDERS.contains(thread.getName())) {
                ThreadInfo info = infos.get(thread.threadId());
                entries.add(
                    new Entry(
                        thread,
                        List.of(stack),
                        info != null && isParked(info, stack),
                        info == null ? 0 : info.getWaitedCount() + info.getBlockedCount()));
              }
            });
  }

  /** Ranks that share a JVM share the census of one survey. */
  static synchronized ThreadCensus of(long survey) {
    ThreadCensus census = latest;
    if (census == null || latestSurvey != survey) {
      census = new ThreadCensus();
      latest = census;
      latestSurvey = survey;
    }
    return census;
  }

  /** A carrier shows as waiting while a virtual thread runs on it, so the top frame must agree. */
  private static boolean isParked(ThreadInfo info, StackTraceElement[] stack) {
    if (stack.length == 0 || info.isSuspended()) {
      return false;
    }
    String top = stack[0].getClassName() + "." + stack[0].getMethodName();
    return info.getThreadState() == Thread.State.BLOCKED
        || (info.getThreadState() == Thread.State.WAITING
            && (top.equals("jdk.internal.misc.Unsafe.park")
                || top.equals("java.lang.Object.wait0")));
  }
}
