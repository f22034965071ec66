package io.jfabric.sim.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SmallSetTest {
  @Test
  void agreesWithALinkedHashSet() {
    Random random = new Random(1);
    Set<Integer> set = new SmallSet<>();
    Set<Integer> model = new LinkedHashSet<>();
    for (int step = 0; step < 2_000; step++) {
      Integer element = random.nextInt(3);
      if (random.nextInt(8) == 0) {
        set.clear();
        model.clear();
      } else if (random.nextBoolean()) {
        assertThat(set.add(element)).isEqualTo(model.add(element));
      } else {
        assertThat(set.remove(element)).isEqualTo(model.remove(element));
      }
      assertThat(List.copyOf(set)).isEqualTo(List.copyOf(model));
      assertThat(set.size()).isEqualTo(model.size());
    }
  }
}
