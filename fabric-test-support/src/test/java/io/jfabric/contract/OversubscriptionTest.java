package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.internal.live.LiveRank;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** What a wait goes by, to tell other waiting threads from one that computes. */
class OversubscriptionTest {
  @Test
  void aRankIsOversubscribedWhileItHasMoreDomainsThanCpus() throws Exception {
    FutureTask<?> test =
        new FutureTask<>(
            () -> {
              LiveRank rank = new LiveRank(null, List.of());
              rank.adoptCurrentThread();
              try (Rig rig = new Rig("local")) {
                for (int cpu = 0; cpu < Runtime.getRuntime().availableProcessors(); cpu++) {
                  rig.node();
                }
                assertThat(rank.isOversubscribed()).isFalse();
                rig.node();
                assertThat(rank.isOversubscribed()).isTrue();
              }
              assertThat(rank.isOversubscribed()).isFalse();
              return null;
            });
    Thread.ofPlatform().start(test);
    test.get();
  }
}
