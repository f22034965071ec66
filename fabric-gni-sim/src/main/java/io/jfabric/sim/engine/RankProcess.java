package io.jfabric.sim.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One life of one rank, as the owner of threads. A restart makes a new one. */
public final class RankProcess {
  final Set<Strand> strands = new SmallSet<>();
  private final int rank;
  private @Nullable Set<Strand> pollers;
  private @Nullable List<Bell> resumeBells;

  /** The thread that blocked last, and so most likely the one that an arrival wakes. */
  @Nullable Strand lastBlocked;

  boolean paused;
  boolean ended;

  public RankProcess(int rank) {
    this.rank = rank;
  }

  public int rank() {
    return rank;
  }

  public boolean isPaused() {
    return paused;
  }

  /** As {@link Event#prefetch}, for the waking of its thread. Depth 0 is the process itself. */
  public long prefetch(int depth) {
    if (depth == 0 || lastBlocked == null) {
      return rank;
    }
    return depth == 1 ? lastBlocked.duePicos : lastBlocked.prefetch(depth - 1);
  }

  /** The threads that have polled one of its NICs in vain since the last arrival. */
  Set<Strand> pollers() {
    if (pollers == null) {
      pollers = new SmallSet<>();
    }
    return pollers;
  }

  /** What its real threads wait on while it is paused. */
  List<Bell> resumeBells() {
    if (resumeBells == null) {
      resumeBells = new ArrayList<>();
    }
    return resumeBells;
  }

  boolean hasPollers() {
    return pollers != null && !pollers.isEmpty();
  }
}
