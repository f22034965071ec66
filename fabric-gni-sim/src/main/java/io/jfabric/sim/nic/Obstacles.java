package io.jfabric.sim.nic;

import io.jfabric.sim.engine.Engine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The faults that stand between ranks. Each acts on what enters the network from then on. */
public final class Obstacles {
  /** What is in the way from one rank to another. */
  static final class Path {
    long delayPicos;
    long errors;

    /** Not null while the path is held. */
    @Nullable List<Transfer> held;
  }

  private final Path clear = new Path();
  private final Engine engine;
  private final Map<Long, Path> paths = new LinkedHashMap<>();
  private final List<BitSet> partitions = new ArrayList<>();

  Obstacles(Engine engine) {
    this.engine = engine;
  }

  public void delay(int fromRank, int toRank, long picos) {
    path(fromRank, toRank).delayPicos = picos;
  }

  public void spoil(int fromRank, int toRank, int attempts) {
    path(fromRank, toRank).errors += attempts;
  }

  public void hold(int fromRank, int toRank) {
    Path path = path(fromRank, toRank);
    if (path.held == null) {
      path.held = new ArrayList<>();
    }
  }

  public void release(int fromRank, int toRank) {
    release(path(fromRank, toRank));
  }

  public void partition(List<Integer> side) {
    BitSet ranks = new BitSet();
    side.forEach(ranks::set);
    partitions.add(ranks);
  }

  /** Removes everything, and lets go of what is held. */
  public void repair() {
    paths.values().forEach(this::release);
    paths.clear();
    partitions.clear();
  }

  Path between(int fromRank, int toRank) {
    return paths.isEmpty() ? clear : paths.getOrDefault(key(fromRank, toRank), clear);
  }

  boolean separate(int rank, int otherRank) {
    for (int i = 0; i < partitions.size(); i++) {
      if (partitions.get(i).get(rank) != partitions.get(i).get(otherRank)) {
        return true;
      }
    }
    return false;
  }

  private void release(Path path) {
    if (path.held != null) {
      path.held.forEach(transfer -> engine.schedule(transfer, engine.nowPicos()));
      path.held = null;
    }
  }

  private Path path(int fromRank, int toRank) {
    return paths.computeIfAbsent(key(fromRank, toRank), _ -> new Path());
  }

  private static long key(int fromRank, int toRank) {
    return ((long) fromRank << 32) + toRank;
  }
}
