package io.jfabric.mpi.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ranks whose links are lost for good. The endpoint fails the receives that are directed at
 * such a rank; this fails those that it knows only as receives from any peer. Call it under the
 * guard.
 */
public final class LostPeers {
  private final ProcessTable processes;
  private final List<Failure> causes = new ArrayList<>(0);
  private final List<Task> watchers = new ArrayList<>(0);

  LostPeers(ProcessTable processes) {
    this.processes = processes;
  }

  void add(Failure loss) {
    processes.of(loss.lostProcess()).loss = loss;
    causes.add(loss);
    for (Task task : List.copyOf(watchers)) {
      task.cancelReceivesFromLostPeers();
    }
  }

  /** Why a process is lost, or null if it is not. */
  public @Nullable Failure of(int process) {
    return processes.lossOf(process);
  }

  /** Why a source in a group is lost, or null. Any source is lost once one member is. */
  @Nullable Failure of(RankMap group, int source) {
    if (causes.isEmpty()) {
      return null;
    }
    if (source != TagLayout.ANY) {
      return of(group.process(source));
    }
    for (Failure cause : causes) {
      if (group.rankOf(cause.lostProcess()) >= 0) {
        return cause;
      }
    }
    return null;
  }

  /** Tells a task of the losses so far, and of later ones until it is done. */
  public void watch(Task task) {
    if (task.watcherIndex < 0) {
      task.watcherIndex = watchers.size();
      watchers.add(task);
    }
    if (!causes.isEmpty()) {
      task.cancelReceivesFromLostPeers();
    }
  }

  void unwatch(Task task) {
    Task last = watchers.removeLast();
    if (last != task) {
      last.watcherIndex = task.watcherIndex;
      watchers.set(last.watcherIndex, last);
    }
    task.watcherIndex = -1;
  }
}
