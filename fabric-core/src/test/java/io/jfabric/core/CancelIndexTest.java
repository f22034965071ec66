package io.jfabric.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.core.collect.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CancelIndexTest {
  private final Pool<Receive> pool = new Pool<>(() -> new Receive(null));
  private long looks;
  private long posts;
  private final CancelIndex<Receive> index = new CancelIndex<>(pool, receive -> ++looks > 0);

  private Receive post(Object context) {
    Receive receive = pool.acquire();
    receive.context = context;
    receive.postNumber = posts++;
    index.posted(receive);
    return receive;
  }

  @Test
  void eachCancelLooksAtAFewOperationsEvenWithPostsBetween() {
    List<Receive> posted = Stream.generate(() -> post(new Object())).limit(5_000).toList();
    for (Receive receive : posted.reversed()) {
      for (Receive each : List.of(post("passing"), receive)) {
        assertThat(index.oldest(each.context)).isSameAs(each);
        pool.release(each);
      }
    }
    assertThat(looks).isLessThan(5 * posts);
  }

  @Test
  void itPassesOverAnOperationThatCanNoLongerBeCancelled() {
    CancelIndex<Receive> unmatched = new CancelIndex<>(pool, receive -> receive.inflows == 0);
    Receive first = post("same");
    Receive second = post("same");
    assertThat(unmatched.oldest("same")).isSameAs(first);
    first.inflows++;
    assertThat(unmatched.oldest("same")).isSameAs(second);
  }

  @Test
  void itFindsTheOldestLiveOperationWithThatVeryContext() {
    Random random = new Random(1);
    List<Object> contexts = Stream.<Object>generate(ArrayList::new).limit(5).toList();
    List<Receive> live = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      Object context = contexts.get(random.nextInt(contexts.size()));
      if (random.nextInt(step < 10_000 ? 4 : 400) == 0) {
        assertThat(index.oldest(context))
            .isSameAs(
                live.stream().filter(each -> each.context == context).findFirst().orElse(null));
      } else if (live.isEmpty() || random.nextBoolean()) {
        live.add(post(context));
      } else {
        pool.release(live.remove(random.nextInt(live.size())));
      }
    }
  }
}
