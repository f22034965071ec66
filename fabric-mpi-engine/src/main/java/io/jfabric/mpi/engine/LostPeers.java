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
  private static final int LEAST_PRUNED_SIZE = 256;

  private final ProcessTable processes;
  private final List<Failure> causes = new ArrayList<>(0);

  /** Tasks stay here between their uses, which spares each use a store. */
  private final List<Task> watchers = new ArrayList<>(0);

  private int pruneAtSize = LEAST_PRUNED_SIZE;

  LostPeers(ProcessTable processes) {
    this.processes = processes;
  }

  void add(Failure loss) {
    processes.of(loss.lostProcess()).loss = loss;
    causes.add(loss);
    for (Task task : List.copyOf(watchers)) {
      if (task.watchesPeers()) {
        task.cancelIfPeerIsLost();
      }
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

  /** Tells a task of the losses so far, and of later ones while it {@link Task#watchesPeers}. */
  public void watch(Task task) {
    if (!task.listed) {
      list(task);
    }
    if (!causes.isEmpty() && task.watchesPeers()) {
      task.cancelIfPeerIsLost();
    }
  }

  private void list(Task task) {
    if (watchers.size() >= pruneAtSize) {
      watchers.forEach(each -> each.listed = each.watchesPeers());
      watchers.removeIf(each -> !each.listed);
      pruneAtSize = Math.max(LEAST_PRUNED_SIZE, 2 * watchers.size());
    }
    task.listed = true;
    watchers.add(task);
  }
}
