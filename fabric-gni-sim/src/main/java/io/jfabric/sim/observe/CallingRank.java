package io.jfabric.sim.observe;

import io.jfabric.Job;
import java.time.Duration;
import java.util.List;

/** What a tool needs of the calling rank, to make it behave as a process would. */
public interface CallingRank {
  /** What each rank of a spawned job runs. */
  interface Main {
    void run(Job job) throws Throwable;
  }

  /** Charges for computing. It never switches threads, so observers may call it. */
  void charge(Duration time);

  /** Ends the rank alone, or the run if the status is not 0. Does not return. */
  void exit(int status);

  /** A thread of the common pool is this rank's while it runs classes of this loader. */
  void claim(ClassLoader classes);

  /**
   * Has the last of the rank's scheduled threads run these, once its own code has returned. The
   * action of {@code Job.afterLastThread} comes between them.
   */
  void atExit(Runnable awaitThreads, Runnable runHooks);

  /** Whether the caller is the rank's main thread, or one of {@code Job.startThread}. */
  boolean isScheduled();

  boolean hasTurn();

  /** Starts a job on this rank's node. The action runs when all its ranks have ended well. */
  void spawn(int ranks, Main main, Runnable onEnd);

  /** Whether any rank of the run has made a thread that goes by real time. */
  boolean runHasPlainThreads();

  boolean commonPoolIsBusy();

  /** A thread that the rank has made will never be started. */
  void noteUnusedThread();

  /**
   * Waits, as a JVM does, for the plain threads with a context loader that are no daemons. Returns
   * the idle workers of executors that were never shut down.
   */
  List<Thread> awaitPlainThreads(ClassLoader context) throws InterruptedException;
}
