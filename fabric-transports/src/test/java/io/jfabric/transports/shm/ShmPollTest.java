package io.jfabric.transports.shm;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.transports.Stations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShmPollTest {
  @RegisterExtension final Stations stations = new Stations(new ShmProvider());

  @Test
  void aPollIsBoundedEvenIfItsHandlerAnswers() {
    Stations.Pair pair = stations.pair();
    for (int i = 0; i < 500; i++) {
      stations.send(pair.toBob(), 8);
    }
    pair.toAlice().afterFrame =
        () -> {
          if (pair.toAlice().received.size() % 10 == 0) {
            pair.toAlice().send(0, true);
          }
        };
    while (pair.toAlice().received.size() < 501) {
      int before = pair.toAlice().received.size();
      pair.bob().poll();
      assertThat(pair.toAlice().received.size() - before).isLessThanOrEqualTo(64);
    }
    pair.toAlice().assertReceivedInOrder(501);
  }
}
