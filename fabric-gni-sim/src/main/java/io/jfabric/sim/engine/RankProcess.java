package io.jfabric.sim.engine;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One life of one rank, as the owner of threads. A restart makes a new one. */
public final class RankProcess {
  final Set<Strand> strands = LinkedHashSet.newLinkedHashSet(1);
  private final int rank;
  private @Nullable Set<Strand> pollers;
  private @Nullable List<Bell> resumeBells;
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

  /** The threads that have polled one of its NICs in vain since the last arrival. */
  Set<Strand> pollers() {
    if (pollers == null) {
      pollers = LinkedHashSet.newLinkedHashSet(1);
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
