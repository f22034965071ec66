package io.jfabric.sim.observe;

import io.jfabric.Profiler;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.Policy;
import io.jfabric.spawn.Spawner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches one simulation. The notices come under its lock, one at a time, and must neither call the
 * fabric nor throw. Times are virtual. A thread may be ahead of the events, so times ascend for
 * each thread but not across threads.
 */
public interface Instruments {
  Instruments NONE = new Instruments() {};

  /** The observer of a domain that a rank is opening. Called on that thread, without the lock. */
  default @Nullable Observer observer(int rank) {
    return null;
  }

  /** Likewise its policy. */
  default @Nullable Policy policy(int rank) {
    return null;
  }

  /**
   * The tool that steers the run, if one does. Asked once. Such a run ends if replay is forfeited.
   */
  default @Nullable Quiescence quiescence() {
    return null;
  }

  /** What times a rank's calls and regions. Called without the lock. */
  default @Nullable Profiler profiler(int rank) {
    return null;
  }

  /** The calling thread begins a turn, its first included. */
  default void threadResumed(int rank, long nanos) {}

  /** The calling thread ends its turn. What it waits for is one of a few constant phrases. */
  default void threadBlocked(int rank, String waitingFor, long nanos) {}

  /** The calling thread is about to end. */
  default void threadEnded(int rank, long nanos) {}

  /** A rank has charged computing time, from the calling thread. */
  default void computed(int rank, long startNanos, long endNanos) {}

  /** A transfer has arrived. The ranks are those that the data left and reached. */
  default void transferred(
      TransferKind kind, int fromRank, int toRank, long bytes, long startNanos, long endNanos) {}

  /** A fault has struck; the text is that of {@code Fault.toString()}. */
  default void faulted(String fault, long nanos) {}

  /** An event is about to fire. Two runs part at the first index whose digests differ. */
  default void eventFired(long index, long nanos, long digest) {}

  /** Threads stop taking turns, so the seed no longer fixes the run. Comes at most once. */
  default void replayForfeited(String cause, List<StackTraceElement> stack) {}

  /** The run is over, and the threads that are left have not been unwound yet. */
  default void ended(long nanos) {}

  /** What finds a program for a rank that spawns, and starts it by {@link CallingRank#spawn}. */
  default Spawner spawner() {
    throw new IllegalArgumentException(
        "a simulation can spawn only under fabric sim or @RankTest, which load its ranks' classes");
  }
}
