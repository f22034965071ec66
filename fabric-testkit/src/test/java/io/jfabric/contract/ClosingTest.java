package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Completion;
import io.jfabric.ErrorCode;
import io.jfabric.Peer;
import io.jfabric.Setting;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

class ClosingTest {
  @OnEveryProvider
  void aMessageThatLeftWithItsSenderFailsItsReceiveRatherThanLeaveAHole(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 1, Bytes.zeros(Bytes.LARGE), "first");
      alice.send(bob, 1, Bytes.random(2, 8), "second");
      alice.send(bob, 1, Bytes.zeros(Bytes.LARGE), "third");
      bob.holds(3);
      alice.endpoint.close();
      bob.holds(2);

      bob.receive(1, Bytes.LARGE, "first");
      MemorySegment second = bob.receive(1, 8, "second");
      Completion lost = bob.failed("first", ErrorCode.ECONNRESET);
      assertThat(lost.errorMessage()).contains(alice.endpoint.address().toString());
      bob.done("second");
      Bytes.assertSame(second, Bytes.random(2, 8));
      assertThat(bob.endpoint.statistics().peers()).isZero();
    }
  }

  @OnEveryProvider
  void aSecondCloseWaitsForTheFirstSoThatTheQueueCanCloseAfterIt(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.set(Setting.LINGER, Rig.PATIENCE))) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 1, Bytes.zeros(Bytes.LARGE), null);
      bob.holds(1);
      CountDownLatch woken = new CountDownLatch(1);
      Future<?> second =
          Rig.inBackground(
              () -> {
                assertThatThrownBy(
                        () -> alice.endpoint.blocking().receive(Bytes.zeros(8), Peer.ANY))
                    .hasMessageContaining("closed");
                woken.countDown();
                alice.endpoint.close();
                alice.queue.close();
                alice.peers.close();
                alice.domain.close();
                return null;
              });
      Future<?> first = Rig.inBackground(Executors.callable(alice.endpoint::close));
      woken.await();
      Thread.sleep(50);
      assertThat(second).isNotDone();

      bob.endpoint.blocking().receiveTagged(Bytes.zeros(Bytes.LARGE), Peer.ANY, 1, 0);
      assertThat(first).succeedsWithin(Rig.PATIENCE);
      assertThat(second).succeedsWithin(Rig.PATIENCE);
    }
  }
}
