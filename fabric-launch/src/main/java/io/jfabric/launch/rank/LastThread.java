package io.jfabric.launch.rank;

import org.jspecify.annotations.Nullable;

/**
 * Outlasts the threads that keep this JVM alive, and then runs an action. A shutdown hook would not
 * do, since it also runs after {@link System#exit} and signals.
 */
final class LastThread extends Thread {
  private final Runnable action;

  private LastThread(Runnable action) {
    super("fabric-last-thread");
    this.action = action;
  }

  static LastThread start(Runnable action) {
    LastThread thread = new LastThread(action);
    thread.setDaemon(false);
    thread.start();
    return thread;
  }

  /** Does nothing when the action itself calls it. */
  void cancel() {
    if (Thread.currentThread() != this) {
      interrupt();
    }
  }

  @Override
  public void run() {
    try {
      for (Thread other = anyOther(); other != null; other = anyOther()) {
        other.join();
      }
    } catch (InterruptedException _) {
      return;
    }
    if (!isInterrupted()) {
      action.run();
    }
  }

  private @Nullable Thread anyOther() {
    for (Thread thread : getAllStackTraces().keySet()) {
      if (!thread.isDaemon() && thread != this && !thread.getName().equals("DestroyJavaVM")) {
        return thread;
      }
    }
    return null;
  }
}
