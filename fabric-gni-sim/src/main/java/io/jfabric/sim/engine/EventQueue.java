package io.jfabric.sim.engine;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Events by time, and by order of addition among equals. A four-way heap with its keys side by side
 * in one array, so that a level costs one cache line.
 */
final class EventQueue {
  private static final int WAYS = 4;

  private @Nullable Event[] events = new Event[16];
  private long[] keys = new long[2 * 16];
  private int size;
  private long additions;

  int size() {
    return size;
  }

  long firstPicos() {
    return size == 0 ? Picos.NEVER : keys[0];
  }

  Event first() {
    return at(0);
  }

  long picosOf(Event queued) {
    return keys[2 * queued.queueIndex];
  }

  void add(Event event, long picos) {
    if (size == events.length) {
      events = Arrays.copyOf(events, 2 * size);
      keys = Arrays.copyOf(keys, 4 * size);
    }
    raise(size++, event, picos, additions++);
  }

  void remove(Event queued) {
    int hole = queued.queueIndex;
    Event last = at(--size);
    events[size] = null;
    if (last != queued) {
      long picos = keys[2 * size];
      long order = keys[2 * size + 1];
      raise(lower(hole, picos, order), last, picos, order);
    }
    queued.queueIndex = Event.NOT_QUEUED;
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
  private void raise(int start, Event event, long picos, long order) {
    int hole = start;
    while (hole > 0 && !precedes((hole - 1) / WAYS, picos, order)) {
      move((hole - 1) / WAYS, hole);
      hole = (hole - 1) / WAYS;
    }
    place(hole, event, picos, order);
  }

  private boolean precedes(int index, long picos, long order) {
    return keys[2 * index] < picos || (keys[2 * index] == picos && keys[2 * index + 1] < order);
  }

  private void move(int from, int to) {
    place(to, at(from), keys[2 * from], keys[2 * from + 1]);
  }

  private void place(int index, Event event, long picos, long order) {
    events[index] = event;
    keys[2 * index] = picos;
    keys[2 * index + 1] = order;
    event.queueIndex = index;
  }

  private Event at(int index) {
    return requireNonNull(events[index]);
  }
}
