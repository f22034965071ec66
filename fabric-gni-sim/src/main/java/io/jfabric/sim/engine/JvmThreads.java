package io.jfabric.sim.engine;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.stream.Stream;

/** What the JVM's threads are doing, from their states and stacks. */
public final class JvmThreads {
  private JvmThreads() {}

  /** The platform threads that are alive. */
  public static Stream<Thread> all() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[2 * root.activeCount() + 16];
    return Arrays.stream(threads, 0, root.enumerate(threads)).filter(Objects::nonNull);
  }

  /** Whether it is an executor's or a timer's, and has no task now or scheduled for later. */
  public static boolean isIdleWorker(Thread thread) {
    Thread.State state = thread.getState();
    if (state == Thread.State.RUNNABLE || thread.isInterrupted()) {
      return false;
    }
    boolean untimed = state == Thread.State.WAITING;
    for (StackTraceElement frame : thread.getStackTrace()) {
      String type = frame.getClassName();
      if (!type.startsWith("java.") && !type.startsWith("jdk.")) {
        return false;
      } else if (type.endsWith("$DelayedWorkQueue") || type.equals("java.util.TimerThread")) {
        return untimed;
      } else if (frame.getMethodName().matches("getTask|awaitWork")) {
        return true;
      }
    }
    return false;
  }

  /** A sleep ends by itself and means to; any other timed wait is waiting for somebody. */
  static boolean waitsWithTimeOut(Thread thread) {
    return thread.getState() == Thread.State.TIMED_WAITING && !isIn(thread, "sleep");
  }

  static boolean isInCommonPool(Thread thread) {
    return thread instanceof ForkJoinWorkerThread worker
        && worker.getPool() == ForkJoinPool.commonPool();
  }

  /** Whether it keeps the time-outs of a fork-join pool other than the common one. */
  static boolean isTimerOfPool(Thread thread) {
    return thread.getName().matches("ForkJoinPool-\\d+-delayScheduler");
  }

  /** The JDK's services never end. The one that waits for a child process stands for that child. */
  static boolean isService(Thread thread) {
    return (thread.getClass().getName().startsWith("jdk.internal.")
            || thread.getContextClassLoader() == null)
        && !thread.getName().startsWith("process reaper (");
  }

  static boolean isIn(Thread thread, String method) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals(method));
  }
}
