package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Access;
import io.jfabric.Completion;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Domain;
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

  @OnEveryProvider
  void errorsCountTowardAThresholdOnlyWhereThatIsAskedFor(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Domain domain = rig.domain();
      Counter writes = rig.own(domain.openCounter());
      Node alice = rig.node(domain, builder -> builder.counter(writes, Counted.WRITE));
      Node bob = rig.node();
      long key = rig.own(bob.domain.register(Bytes.zeros(8), Access.REMOTE_WRITE)).key();
      alice.post(
          Operation.create().send(alice.peer(bob)).tag(1).after(writes, 2).context("successes"));
      alice.post(
          Operation.create()
              .send(alice.peer(bob))
              .tag(2)
              .afterSuccessesAndErrors(writes, 2)
              .context("both"));

      alice.post(
          Operation.create().write(alice.peer(bob), key, 0).buffer(Bytes.zeros(8)).context("good"));
      alice.done("good");
      alice.assertQuiet();
      alice.post(
          Operation.create().write(alice.peer(bob), key, 8).buffer(Bytes.zeros(8)).context("bad"));
      alice.failed("bad", ErrorCode.EACCES);

      alice.done("both");
      alice.assertQuiet();
      writes.add(1);
      alice.done("successes");
    }
  }

  @OnEveryProvider
  void bothKindsOfThresholdFireInOneOrder(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      Counter counter = rig.own(alice.domain.openCounter());
      for (long threshold : new long[] {4, 3, -1, 2, 1}) {
        Operation send = Operation.create().send(alice.peer(bob)).tag(threshold);
        alice.post(
            threshold % 2 == 0
                ? send.after(counter, threshold)
                : send.afterSuccessesAndErrors(counter, threshold));
        bob.post(Operation.create().receive(Peer.ANY).tag(0).ignore(-1));
      }

      counter.set(4);
      counter.setErrors(-2); // The sum is past the largest threshold, and must not wrap.

      assertThat(bob.done(5, "receives"))
          .extracting(Completion::tag)
          .containsExactly(1L, 2L, 3L, 4L, -1L);
    }
  }
}
