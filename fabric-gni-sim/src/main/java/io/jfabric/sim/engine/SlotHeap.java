package io.jfabric.sim.engine;

import java.util.Arrays;

/** A four-way heap of small numbers, each under a time and an order among equal times. */
final class SlotHeap {
  private static final int WAYS = 4;

  private int[] placesBySlot = {};
  private int[] slots = {};

  /** For each place its time and its order, side by side. */
  private long[] keys = {};

  private int size;

  /** Makes room for the slots below a number. */
  void reserve(int capacity) {
    placesBySlot = Arrays.copyOf(placesBySlot, capacity);
    slots = Arrays.copyOf(slots, capacity);
    keys = Arrays.copyOf(keys, 2 * capacity);
  }

  long firstPicos() {
    return size == 0 ? Picos.NEVER : keys[0];
  }

  void add(int slot, long picos, long order) {
    raise(size++, slot, picos, order);
  }

  int first() {
    return slots[0];
  }

  void remove(int slot) {
    vacate(placesBySlot[slot]);
  }

  /** Gives one slot's time and order to another. */
  void replace(int slot, int successor) {
    int place = placesBySlot[slot];
    slots[place] = successor;
    placesBySlot[successor] = place;
  }

  private void vacate(int hole) {
    if (hole != --size) {
      long picos = keys[2 * size];
      long order = keys[2 * size + 1];
      raise(lower(hole, picos, order), slots[size], picos, order);
    }
  }

  /** Moves a hole down until nothing below it comes before the key. */
  private int lower(int start, long picos, long order) {
    int hole = start;
    for (int child = WAYS * hole + 1; child < size; child = WAYS * hole + 1) {
      int last = size - 1;
      int least =
          earlier(
              earlier(child, Math.min(child + 1, last)),
              earlier(Math.min(child + 2, last), Math.min(child + 3, last)));
      if (!precedes(least, picos, order)) {
        break;
      }
      move(least, hole);
      hole = least;
    }
    return hole;
  }

  /** Moves a hole up as far as the key belongs, and fills it. */
  private void raise(int start, int slot, long picos, long order) {
    int hole = start;
    while (hole > 0 && !precedes((hole - 1) / WAYS, picos, order)) {
      move((hole - 1) / WAYS, hole);
      hole = (hole - 1) / WAYS;
    }
    fill(hole, slot, picos, order);
  }

  /** Without a branch, which would be mispredicted half of the time. */
  private int earlier(int place, int other) {
    long borrow = (keys[2 * other + 1] - keys[2 * place + 1]) >> 63;
    int otherPrecedes = (int) ((keys[2 * other] - keys[2 * place] + borrow) >> 63);
    return place + (otherPrecedes & (other - place));
  }

  private boolean precedes(int place, long picos, long order) {
    return keys[2 * place] < picos || (keys[2 * place] == picos && keys[2 * place + 1] < order);
  }

  private void move(int from, int to) {
    fill(to, slots[from], keys[2 * from], keys[2 * from + 1]);
  }

  private void fill(int place, int slot, long picos, long order) {
    slots[place] = slot;
    keys[2 * place] = picos;
    keys[2 * place + 1] = order;
    placesBySlot[slot] = place;
  }
}
