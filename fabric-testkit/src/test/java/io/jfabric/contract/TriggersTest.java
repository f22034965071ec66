package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Completion;
import io.jfabric.Counter;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

class TriggersTest {
  @OnEveryProvider
  void aCounterThatJumpsFiresTheLowestThresholdFirst(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      Counter counter = rig.own(alice.domain.openCounter());
      for (long threshold : new long[] {-1, 30, 10, Long.MIN_VALUE, 20}) {
        alice.post(
            Operation.create().send(alice.peer(bob)).tag(threshold).after(counter, threshold));
        bob.post(Operation.create().receive(Peer.ANY).tag(0).ignore(-1));
      }
      counter.set(-1);
      assertThat(bob.done(5, "receives"))
          .extracting(Completion::tag)
          .containsExactly(10L, 20L, 30L, Long.MIN_VALUE, -1L);
      counter.set(0);
      counter.set(-1);
      alice.done(5, "sends");
      alice.assertQuiet();
    }
  }

  @OnEveryProvider
  void eachFiresOnceWhileAnotherThreadRacesTheCounterPastItsThreshold(String provider)
      throws Exception {
    int updates = 5_000;
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Counter clock = rig.own(alice.domain.openCounter());
      Counter fired = rig.own(alice.domain.openCounter());
      Future<?> ticking =
          Rig.inBackground(
              Executors.callable(() -> IntStream.range(0, updates).forEach(i -> clock.add(1))));
      for (int threshold = 1; threshold <= updates; threshold++) {
        alice.post(Operation.create().addToCounter(fired, 1).after(clock, threshold));
      }
      ticking.get();
      assertThat(fired.read()).isEqualTo(updates);
      alice.assertQuiet();
    }
  }

  @OnEveryProvider
  void aLongChainOfUpdatesRunsWithinOneCall(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Counter counter = rig.own(alice.domain.openCounter());
      for (int threshold = 1; threshold <= 15_000; threshold++) {
        alice.post(Operation.create().setCounter(counter, threshold + 1).after(counter, threshold));
      }
      counter.add(1);
      assertThat(alice.endpoint.statistics().pendingTransmits()).isZero();
      assertThat(counter.read()).isEqualTo(15_001);
    }
  }

  @OnEveryProvider
  void aDeferredOperationCanBeCancelledAndKeepsItsCounterOpenUntilThen(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      Counter counter = alice.domain.openCounter();
      alice.post(Operation.create().send(alice.peer(bob)).after(counter, 1).context("s"));
      assertThatThrownBy(counter::close).hasMessageContaining("1 deferred operations");

      assertThat(alice.endpoint.cancel("s")).isTrue();
      counter.add(1);
      alice.failed("s", ErrorCode.ECANCELED);
      alice.assertQuiet();
      bob.holds(0);
      counter.close();
    }
  }

  @OnEveryProvider
  void waitingOnTheTriggerAloneDrivesTheEndpointThatItTriggers(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Counter counter = rig.own(alice.domain.openCounter());
      alice.receive(1, Bytes.LARGE, "r");
      alice.post(
          Operation.create()
              .send(alice.peer(alice))
              .tag(1)
              .buffer(Bytes.zeros(Bytes.LARGE))
              .after(counter, 0));
      for (int reads = 0; reads < 100; reads++) {
        counter.read();
      }
      assertThat(alice.endpoint.statistics().messagesReceived()).isEqualTo(1);
    }
  }
}
