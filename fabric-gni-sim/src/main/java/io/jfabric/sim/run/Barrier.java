package io.jfabric.sim.run;

import io.jfabric.ProgressSet;
import io.jfabric.sim.engine.Bell;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's barrier and the values that it publishes. It does not use the network and takes no
 * time: all leave when the last has come. Guarded by the engine's lock.
 */
final class Barrier {
  /** One rank's wait. */
  static final class Visit {
    final Bell bell = new Bell();
    final @Nullable ProgressSet progress;
    volatile boolean over;
    long releasePicos;

    Visit(@Nullable ProgressSet progress) {
      this.progress = progress;
    }
  }

  private record Key(int rank, String name) {}

  private final World world;
  private final BitSet members = new BitSet();
  private final Map<Integer, Visit> visits = new LinkedHashMap<>();
  private final Map<Key, String> pending = new HashMap<>();
  private final Map<Key, String> published = new HashMap<>();
  private int memberCount;
  private long latestPicos;

  Barrier(World world) {
    this.world = world;
  }

  void put(int rank, String key, String value) {
    pending.put(new Key(rank, key), value);
  }

  @Nullable String get(int rank, String key) {
    return published.get(new Key(rank, key));
  }

  void admit(int rank) {
    memberCount += members.get(rank) ? 0 : 1;
    members.set(rank);
  }

  /** The others go on without a rank that was killed. */
  void dismiss(int rank) {
    memberCount -= members.get(rank) ? 1 : 0;
    members.clear(rank);
    visits.remove(rank);
    releaseIfComplete();
  }

  Visit enter(int rank, @Nullable ProgressSet progress) {
    if (visits.containsKey(rank)) {
      throw new IllegalStateException(
          "rank " + rank + " is in a barrier already: a rank enters one at a time");
    }
    Visit visit = new Visit(progress);
    visits.put(rank, visit);
    releaseIfComplete();
    return visit;
  }

  /** A rank no longer waits, since it was interrupted or has ended. */
  void withdraw(int rank) {
    visits.remove(rank);
  }

  private void releaseIfComplete() {
    latestPicos = Math.max(latestPicos, world.threads.nowPicos());
    if (visits.size() < memberCount) {
      return;
    }
    published.putAll(pending);
    pending.clear();
    world.engine.noteActivity();
    for (Visit visit : visits.values()) {
      visit.releasePicos = latestPicos;
      visit.over = true;
      world.threads.ring(visit.bell);
    }
    List<ProgressSet> sets = new ArrayList<>();
    visits.values().stream().flatMap(visit -> Stream.ofNullable(visit.progress)).forEach(sets::add);
    visits.clear();
    if (!sets.isEmpty()) {
      world.lifecycle.runErrand(() -> sets.forEach(ProgressSet::signal));
    }
  }
}
