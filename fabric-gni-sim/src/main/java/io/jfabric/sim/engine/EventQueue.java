package io.jfabric.sim.engine;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Events by time, and by order of addition among equals. The next few stand in a sorted line, and
 * the rest in an agenda. So an event that is due at once never enters the agenda, and a whole line
 * can be {@linkplain Event#prefetch prefetched} together.
 *
 * <p>An event stays in one slot of a table while it is queued, and only the slots' numbers move, so
 * that reordering touches neither the events nor the collector's barriers.
 */
final class EventQueue {
  /** How many events leave the agenda at a time. */
  private static final int BATCH = 32;

  private static final int LINE_CAPACITY = 2 * BATCH;

  /** With fewer events than this, what they touch is in the caches anyway. */
  private static final int PREFETCH_FROM_SIZE = 128;

  private final SlotAgenda agenda = new SlotAgenda();

  // The line holds the first event last. All of it comes before all of the agenda.
  private final int[] lineSlots = new int[LINE_CAPACITY];
  private final long[] linePicos = new long[LINE_CAPACITY];
  private int lineLength;

  private @Nullable Event[] eventsBySlot = {};

  /** A stack, whose top is at {@link #size}. */
  private int[] freeSlots = {};

  private int size;

  @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
  private long prefetched;

  int size() {
    return size;
  }

  long firstPicos() {
    return lineLength == 0 ? agenda.firstPicos() : linePicos[lineLength - 1];
  }

  Event first() {
    if (lineLength == 0) {
      refillLine();
    }
    return inLine(lineLength - 1);
  }

  void add(Event event, long picos) {
    if (size == freeSlots.length) {
      grow();
    }
    event.slot = freeSlots[size++];
    event.duePicos = picos;
    eventsBySlot[event.slot] = event;
    if (picos < agenda.firstPicos() && (lineLength < LINE_CAPACITY || picos < linePicos[0])) {
      joinLine(event.slot, picos);
    } else {
      agenda.add(event.slot, picos);
    }
  }

  void remove(Event queued) {
    int place = lineLength > 0 && queued.duePicos <= linePicos[0] ? lineLength - 1 : -1;
    while (place >= 0 && lineSlots[place] != queued.slot) {
      place--;
    }
    if (place >= 0) {
      leaveLine(place);
    } else {
      agenda.remove(queued.slot);
    }
    freeSlots[--size] = queued.slot;
    eventsBySlot[queued.slot] = null;
    queued.slot = Event.NOT_QUEUED;
    queued.duePicos = Picos.NEVER;
  }

  private void joinLine(int slot, long picos) {
    if (lineLength == LINE_CAPACITY) {
      // Ahead of its equals in the agenda, and of those that were sent back before it.
      agenda.addAhead(lineSlots[0], linePicos[0]);
      leaveLine(0);
    }
    int place = lineLength++;
    for (; place > 0 && linePicos[place - 1] <= picos; place--) {
      lineSlots[place] = lineSlots[place - 1];
      linePicos[place] = linePicos[place - 1];
    }
    lineSlots[place] = slot;
    linePicos[place] = picos;
  }

  private void leaveLine(int place) {
    int sooner = --lineLength - place;
    if (sooner > 0) {
      System.arraycopy(lineSlots, place + 1, lineSlots, place, sooner);
      System.arraycopy(linePicos, place + 1, linePicos, place, sooner);
    }
  }

  private void refillLine() {
    lineLength = Math.min(size, BATCH);
    for (int place = lineLength - 1; place >= 0; place--) {
      linePicos[place] = agenda.firstPicos();
      lineSlots[place] = agenda.takeFirst();
    }
    if (size >= PREFETCH_FROM_SIZE) {
      prefetchLine();
    }
  }

  /** Level by level, so that no read waits for another, and the processor overlaps their misses. */
  private void prefetchLine() {
    long sum = 0;
    for (int place = 0; place < lineLength; place++) {
      sum += inLine(place).duePicos;
    }
    for (int depth = 1; depth <= Event.PREFETCH_DEPTH; depth++) {
      for (int place = 0; place < lineLength; place++) {
        sum += inLine(place).prefetch(depth);
      }
    }
    prefetched = sum;
  }

  private Event inLine(int place) {
    return requireNonNull(eventsBySlot[lineSlots[place]]);
  }

  private void grow() {
    int capacity = Math.max(16, 2 * size);
    eventsBySlot = Arrays.copyOf(eventsBySlot, capacity);
    freeSlots = new int[capacity];
    Arrays.setAll(freeSlots, slot -> slot);
    agenda.reserve(capacity);
  }
}
