package io.jfabric.internal;

import java.util.concurrent.locks.LockSupport;

/** Ends the process for a job that has failed. */
public final class Exits {
  private static final long HOOK_GRACE_NANOS = 2_000_000_000L;

  private static volatile boolean failing;

  private Exits() {}

  /** Whether the process may be halted before its shutdown hooks have ended. */
  public static boolean isFailing() {
    return failing;
  }

  /** The status that a shell will see for an exit code, which for a failure is never 0. */
  public static int failureStatus(int exitCode) {
    return (exitCode & 0xFF) == 0 ? 1 : exitCode & 0xFF;
  }

  /**
   * Gives the shutdown hooks a moment, then halts. Unlike {@link System#exit}, it ends the process
   * even when it is called from a hook, or when a hook hangs.
   */
  @SuppressWarnings("SystemExitOutsideMain")
  public static void fail(int exitCode) {
    int status = failureStatus(exitCode);
    failing = true;
    System.out.flush();
    Thread.ofPlatform().name("fabric-exit").start(() -> System.exit(status));
    long start = System.nanoTime();
    while (System.nanoTime() - start < HOOK_GRACE_NANOS) {
      LockSupport.parkNanos(HOOK_GRACE_NANOS / 100);
    }
    Runtime.getRuntime().halt(status);
  }
}
