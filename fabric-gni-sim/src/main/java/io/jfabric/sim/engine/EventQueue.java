package io.jfabric.sim.engine;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Events by time, and by order of addition among equals. A four-way heap of numbers: an event stays
 * in one slot of a table while it is queued, so that reordering touches neither the events nor the
 * collector's barriers.
 */
final class EventQueue {
  private static final int WAYS = 4;

  private @Nullable Event[] eventsBySlot = new Event[0];
  private int[] placesBySlot = new int[0];

  /** The heap's slots by place, and after them the free ones. */
  private int[] slots = new int[0];

  /** For each place its time and its order, side by side. */
  private long[] keys = new long[0];

  private int size;
  private long additions;

  int size() {
    return size;
  }

  long firstPicos() {
    return size == 0 ? Picos.NEVER : keys[0];
  }

  Event first() {
    return requireNonNull(eventsBySlot[slots[0]]);
  }

  long picosOf(Event queued) {
    return keys[2 * placesBySlot[queued.slot]];
  }

  void add(Event event, long picos) {
    if (size == slots.length) {
      grow();
    }
    event.slot = slots[size];
    eventsBySlot[event.slot] = event;
    raise(size++, event.slot, picos, additions++);
  }

  void remove(Event queued) {
    int hole = placesBySlot[queued.slot];
    if (hole != --size) {
      long picos = keys[2 * size];
      long order = keys[2 * size + 1];
      raise(lower(hole, picos, order), slots[size], picos, order);
    }
    slots[size] = queued.slot;
    eventsBySlot[queued.slot] = null;
    queued.slot = Event.NOT_QUEUED;
  }

  /** Moves a hole down until nothing below it comes before the key. */
  private int lower(int start, long picos, long order) {
    int hole = start;
    for (int child = WAYS * hole + 1; child < size; child = WAYS * hole + 1) {
      int least = child;
      for (int other = child + 1; other < Math.min(size, child + WAYS); other++) {
        if (precedes(other, keys[2 * least], keys[2 * least + 1])) {
          least = other;
        }
      }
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

  private void grow() {
    int capacity = Math.max(16, 2 * size);
    eventsBySlot = Arrays.copyOf(eventsBySlot, capacity);
    placesBySlot = Arrays.copyOf(placesBySlot, capacity);
    keys = Arrays.copyOf(keys, 2 * capacity);
    slots = Arrays.copyOf(slots, capacity);
    for (int slot = size; slot < capacity; slot++) {
      slots[slot] = slot;
    }
  }
}
