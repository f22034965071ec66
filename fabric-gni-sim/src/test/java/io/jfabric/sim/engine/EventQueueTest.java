package io.jfabric.sim.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventQueueTest {
  private record Entry(long picos, Event event) {}

  @ParameterizedTest
  @ValueSource(ints = {3, 50, 700})
  void agreesWithAStablySortedList(int times) {
    Random random = new Random(1);
    EventQueue queue = new EventQueue();
    List<Entry> model = new ArrayList<>();
    for (int step = 0; step < 5_000; step++) {
      if (model.isEmpty() || random.nextInt(5) < 3) {
        model.add(new Entry(random.nextInt(times), Event.of(0, () -> {})));
        queue.add(model.getLast().event(), model.getLast().picos());
        model.sort(Comparator.comparingLong(Entry::picos));
      } else {
        assertThat(queue.first()).isSameAs(model.getFirst().event());
        queue.remove(model.remove(random.nextBoolean() ? 0 : random.nextInt(model.size())).event());
      }
      assertThat(queue.size()).isEqualTo(model.size());
    }
    for (Entry entry : model) {
      assertThat(queue.first()).isSameAs(entry.event());
      queue.remove(entry.event());
    }
  }

  /** Each event comes before all that are queued, so the line overflows into the heap. */
  @Test
  void equalsKeepTheirOrderWhenEarlierEventsPushThemBack() {
    EventQueue queue = new EventQueue();
    List<Entry> model = new ArrayList<>();
    for (int step = 0; step < 1_000; step++) {
      model.add(new Entry(1_000 - step / 7, Event.of(0, () -> {})));
      queue.add(model.getLast().event(), model.getLast().picos());
    }
    model.sort(Comparator.comparingLong(Entry::picos));

    for (Entry entry : model) {
      assertThat(queue.firstPicos()).isEqualTo(entry.picos());
      assertThat(queue.first()).isSameAs(entry.event());
      queue.remove(entry.event());
    }
    assertThat(queue.firstPicos()).isEqualTo(Picos.NEVER);
  }
}
