package io.jfabric.core.completion;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.Endpoint;
import io.jfabric.core.collect.Pool;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.Verb;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CancelIndexTest {
  private final Pool<Posted> pool = new Pool<>();
  private final Pool.FreeList<Posted> free = pool.newFreeList();
  private final CancelIndex<Posted> index = new CancelIndex<>(pool);
  private long looks;
  private long posts;

  private Posted post(Object context) {
    if (free.isEmpty()) {
      free.add(new Posted());
    }
    Posted receive = free.acquire();
    receive.describe(0, 0, context, null);
    receive.accept(posts++, null);
    index.posted(receive);
    return receive;
  }

  @Test
  void eachCancelLooksAtAFewOperationsEvenWithPostsBetween() {
    List<Posted> posted = Stream.generate(() -> post(new Object())).limit(5_000).toList();
    for (Posted receive : posted.reversed()) {
      for (Posted each : List.of(post("passing"), receive)) {
        assertThat(index.oldest(each.context())).isSameAs(each);
        pool.release(each);
      }
    }
    assertThat(looks).isLessThan(5 * posts);
  }

  @Test
  void itPassesOverAnOperationThatCanNoLongerBeCancelled() {

    Posted first = post("same");
    Posted second = post("same");
    assertThat(index.oldest("same")).isSameAs(first);
    first.matched = true;
    assertThat(index.oldest("same")).isSameAs(second);
  }

  @Test
  void itFindsTheOldestLiveOperationWithThatVeryContext() {
    Random random = new Random(1);
    List<Object> contexts = Stream.<Object>generate(ArrayList::new).limit(5).toList();
    List<Posted> live = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      Object context = contexts.get(random.nextInt(contexts.size()));
      if (random.nextInt(step < 10_000 ? 4 : 400) == 0) {
        assertThat(index.oldest(context))
            .isSameAs(
                live.stream().filter(each -> each.context() == context).findFirst().orElse(null));
      } else if (live.isEmpty() || random.nextBoolean()) {
        live.add(post(context));
      } else {
        pool.release(live.remove(random.nextInt(live.size())));
      }
    }
  }

  private final class Posted extends PostedOperation {
    boolean matched;

    @Override
    public boolean isCancellable() {
      looks++;
      return !matched;
    }

    @Override
    public void cancel() {}

    @Override
    public void abandon() {}

    @Override
    public Endpoint endpoint() {
      return null;
    }

    @Override
    public Verb verb() {
      return Verb.RECEIVE;
    }

    @Override
    public Address peerAddress() {
      return null;
    }

    @Override
    public long ignore() {
      return 0;
    }

    @Override
    public Buffers buffers() {
      return new Buffers();
    }

    @Override
    public Buffers payload() {
      return new Buffers();
    }

    @Override
    public long lengthBytes() {
      return 0;
    }

    @Override
    public long sequence() {
      return -1;
    }
  }
}
