package io.jfabric.sim.engine;

import java.util.Arrays;

/**
 * Small numbers by time, and by order of addition among equals. The ranks of a job do the same
 * things at the same times, so a slot joins the chain of a recent one with its time if it can, and
 * only the first of each chain costs a place in the heap.
 */
final class SlotAgenda {
  private static final int NONE = -1;
  private static final int RECENT_BITS = 8;

  // The fields of a slot.
  private static final int PREVIOUS = 0;
  private static final int NEXT = 1;
  private static final int RECENT = 2;
  private static final int FIELDS = 3;

  private final SlotHeap firsts = new SlotHeap();
  private int[] links = {};

  // By a hash of the time: the last slot of the newest chain, and that chain's time.
  private final int[] recentSlots = new int[1 << RECENT_BITS];
  private final long[] recentPicos = new long[1 << RECENT_BITS];

  private long additions;

  SlotAgenda() {
    Arrays.fill(recentSlots, NONE);
  }

  /** Makes room for the slots below a number. */
  void reserve(int capacity) {
    firsts.reserve(capacity);
    links = Arrays.copyOf(links, FIELDS * capacity);
  }

  long firstPicos() {
    return firsts.firstPicos();
  }

  /** Adds a slot behind its equals. */
  void add(int slot, long picos) {
    int recent = (int) ((picos * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - RECENT_BITS));
    int previous = recentPicos[recent] == picos ? recentSlots[recent] : NONE;
    link(slot, previous, recent);
    recentSlots[recent] = slot;
    recentPicos[recent] = picos;
    if (previous == NONE) {
      firsts.add(slot, picos, ++additions);
    } else {
      links[FIELDS * previous + NEXT] = slot;
    }
  }

  /** Adds a slot ahead of its equals. */
  void addAhead(int slot, long picos) {
    link(slot, NONE, 0);
    additions++;
    firsts.add(slot, picos, -additions);
  }

  int takeFirst() {
    int slot = firsts.first();
    remove(slot);
    return slot;
  }

  void remove(int slot) {
    int previous = links[FIELDS * slot + PREVIOUS];
    int next = links[FIELDS * slot + NEXT];
    int recent = links[FIELDS * slot + RECENT];
    if (recentSlots[recent] == slot) {
      recentSlots[recent] = previous;
    }
    if (next != NONE) {
      links[FIELDS * next + PREVIOUS] = previous;
    }
    if (previous != NONE) {
      links[FIELDS * previous + NEXT] = next;
    } else if (next != NONE) {
      firsts.replace(slot, next);
    } else {
      firsts.remove(slot);
    }
  }

  private void link(int slot, int previous, int recent) {
    links[FIELDS * slot + PREVIOUS] = previous;
    links[FIELDS * slot + NEXT] = NONE;
    links[FIELDS * slot + RECENT] = recent;
  }
}
