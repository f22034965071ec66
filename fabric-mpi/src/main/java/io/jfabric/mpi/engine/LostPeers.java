package io.jfabric.mpi.engine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ranks whose links are lost for good. The endpoint fails the receives that are directed at
 * such a rank; this fails those that it knows only as receives from any peer. Call it under the
 * guard.
 */
public final class LostPeers {
  private final Map<Integer, Failure> causes = new LinkedHashMap<>(0);
  private final List<Task> watchers = new ArrayList<>(0);

  LostPeers() {}

  void add(Failure loss) {
    causes.putIfAbsent(loss.lostRank(), loss);
    for (Task task : List.copyOf(watchers)) {
      task.cancelReceivesFromLostPeers();
    }
  }

  /** Why a world rank is lost, or null if it is not. */
  public @Nullable Failure of(int worldRank) {
    return causes.isEmpty() ? null : causes.get(worldRank);
  }

  /** Why a source in a group is lost, or null. Any source is lost once one member is. */
  @Nullable Failure of(RankMap group, int source) {
    if (causes.isEmpty()) {
      return null;
    }
    if (source != TagLayout.ANY) {
      return of(group.worldRank(source));
    }
    for (Failure cause : causes.values()) {
      if (group.rankOf(cause.lostRank()) >= 0) {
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
