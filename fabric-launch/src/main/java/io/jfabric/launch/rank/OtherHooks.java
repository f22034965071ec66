package io.jfabric.launch.rank;

import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Java does not list shutdown hooks, but a JVM without any thread that could be one has none. */
final class OtherHooks {
  private static final Set<String> JDK_GROUPS = Set.of("system", "InnocuousThreadGroup");
  private static final String POOL_WORKER = "java.util.concurrent.ThreadPoolExecutor$Worker";

  private OtherHooks() {}

  /**
   * False only if no hook of the program's runs or is still to start. A virtual thread shows
   * through its carrier.
   *
   * @param initiator the thread that starts all the hooks, and then waits for them
   */
  static boolean mayRun(Thread initiator) {
    return initiator.getState() != Thread.State.WAITING
        || Thread.getAllStackTraces().entrySet().stream()
            .anyMatch(entry -> entry.getKey() != initiator && mayBeHook(entry));
  }

  private static boolean mayBeHook(Map.Entry<Thread, StackTraceElement[]> entry) {
    ThreadGroup group = entry.getKey().getThreadGroup();
    return group != null
        && !JDK_GROUPS.contains(group.getName())
        && !entry.getKey().getName().matches("main|DestroyJavaVM|j?fabric-.*")
        && Stream.of(entry.getValue()).noneMatch(frame -> frame.getClassName().equals(POOL_WORKER));
  }
}
