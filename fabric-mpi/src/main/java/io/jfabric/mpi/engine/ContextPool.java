package io.jfabric.mpi.engine;

import io.jfabric.Bitmask;
import java.util.BitSet;

/** The context ids that one rank has in use. Call it under the rank's guard. */
public final class ContextPool {
  public static final int WORLD = 0;
  public static final int SELF = 1;

  /** Ids are offered a page at a time, whose mask is small enough to inject. */
  public static final int PAGE_IDS = 1024;

  private final BitSet used = new BitSet();

  ContextPool() {
    used.set(WORLD);
    used.set(SELF);
  }

  /** The ids of a page that are free. */
  public Bitmask free(int page) {
    Bitmask mask = Bitmask.ofSize(PAGE_IDS);
    mask.setAll();
    used.get(page * PAGE_IDS, (page + 1) * PAGE_IDS).stream().forEach(mask::unset);
    return mask;
  }

  /** Takes an id, unless it is in use. */
  public boolean reserve(int id) {
    boolean free = !used.get(id);
    used.set(id);
    return free;
  }

  public void release(int id) {
    used.clear(id);
  }
}
