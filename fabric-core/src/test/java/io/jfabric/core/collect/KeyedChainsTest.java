package io.jfabric.core.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class KeyedChainsTest {
  @Test
  void agreesWithAMapOfQueuesAsKeysComeAndGo() {
    KeyedChains<Integer> chains = new KeyedChains<>();
    Map<List<Long>, ArrayDeque<Chain.Node<Integer>>> model = new HashMap<>();
    SplittableRandom random = new SplittableRandom(1);
    for (int step = 0; step < 100_000; step++) {
      long tag = (long) (step / 200 + random.nextInt(40)) << (step % 3 * 24);
      long source = random.nextInt(3);
      ArrayDeque<Chain.Node<Integer>> queue =
          model.computeIfAbsent(List.of(tag, source), key -> new ArrayDeque<>());
      if (random.nextInt(5) < 2) {
        queue.add(new Chain.Node<>(step));
        chains.addLast(tag, source, queue.getLast());
      } else if (!queue.isEmpty()) {
        (random.nextBoolean() ? queue.removeFirst() : queue.removeLast()).unlink();
      }
      assertThat(chains.first(tag, source))
          .isEqualTo(queue.isEmpty() ? null : queue.getFirst().item());
    }
  }
}
