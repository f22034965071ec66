package io.jfabric.contract;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.AsyncEndpoint;
import io.jfabric.Completion;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Fabric;
import io.jfabric.Job;
import io.jfabric.Peer;
import io.jfabric.ReceivedMessage;
import io.jfabric.Setting;
import io.jfabric.Threading;
import io.jfabric.sim.Simulation;
import io.jfabric.sim.SimulationException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Operations as futures. */
class AsyncTest {
  private static void assertFails(CompletableFuture<?> future, ErrorCode code, String text) {
    assertThatThrownBy(future::join)
        .cause()
        .hasFieldOrPropertyWithValue("code", code)
        .hasMessageContaining(text);
  }

  @OnEveryProvider
  void messagesOfUnknownSizeArriveWholeAndInOrder(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.set(Setting.TRANSMIT_SLOTS, 1L))) {
      Node alice = rig.node();
      Node bob = rig.node();
      int[] lengths = {0, 1, Bytes.LARGE, 300, 16_385, 8};
      List<CompletableFuture<ReceivedMessage>> messages = new ArrayList<>();
      List<CompletableFuture<Completion>> sends = new ArrayList<>();
      for (int length : lengths) {
        messages.add(bob.endpoint.async().receiveTaggedMessage(Peer.ANY, 0, -1, Bytes.LARGE));
        sends.add(
            alice
                .endpoint
                .async()
                .sendTagged(Bytes.random(length, length), alice.peer(bob), length));
      }

      for (int i = 0; i < lengths.length; i++) {
        ReceivedMessage message = messages.get(i).join();
        assertThat(message.bytes().mismatch(Bytes.random(lengths[i], lengths[i]))).isEqualTo(-1);
        assertThat(message.tag()).isEqualTo(lengths[i]);
        assertThat(message.sender()).isEqualTo(alice.endpoint.address());
        assertThat(sends.get(i).join().length()).isEqualTo(lengths[i]);
      }
      bob.assertQuiet();
    }
  }

  @OnEveryProvider
  void aMessagePastTheLimitFailsOneFutureOnly(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      CompletableFuture<?> tooLong =
          alice.endpoint.async().send(Bytes.zeros(Bytes.LARGE), alice.peer(bob));
      CompletableFuture<?> fitting = alice.endpoint.async().send(Bytes.zeros(9), alice.peer(bob));

      assertFails(
          bob.endpoint.async().receiveMessage(Peer.ANY, 9), ErrorCode.ETRUNC, "maxBytes is 9");
      assertThat(bob.endpoint.async().receiveMessage(Peer.ANY, 9).join().bytes().byteSize())
          .isEqualTo(9);
      assertThat(CompletableFuture.allOf(tooLong, fitting)).succeedsWithin(Rig.PATIENCE);
    }
  }

  @OnEveryProvider
  void aFutureThatWasGivenUpTakesNoMessage(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      AsyncEndpoint async = bob.endpoint.async();
      MemorySegment untouched = Bytes.zeros(8);
      assertThat(async.receive(untouched, Peer.ANY).cancel(true)).isTrue();
      assertThat(async.receiveMessage(Peer.ANY, 8).cancel(true)).isTrue();
      assertThatThrownBy(async.receive(untouched, Peer.ANY).orTimeout(1, MILLISECONDS)::join)
          .hasCauseInstanceOf(TimeoutException.class);
      CompletableFuture<ReceivedMessage> patient = async.receiveMessage(Peer.ANY, 8);
      assertThatThrownBy(() -> patient.get(1, MILLISECONDS)).isInstanceOf(TimeoutException.class);

      alice.endpoint.async().send(Bytes.random(1, 8), alice.peer(bob)).join();

      assertThat(patient.join().bytes().mismatch(Bytes.random(1, 8))).isEqualTo(-1);
      assertThat(patient.cancel(true)).isFalse();
      assertThat(untouched.mismatch(Bytes.zeros(8))).isEqualTo(-1);
    }
  }

  @OnEveryProvider
  void aCallbackMayWaitForALaterFuture(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      AsyncEndpoint async = bob.endpoint.async();
      CompletableFuture<Long> second =
          async
              .receiveMessage(Peer.ANY, 8)
              .thenApply(_ -> async.receiveMessage(Peer.ANY, 8).join().bytes().byteSize());

      alice.endpoint.async().send(Bytes.zeros(1), alice.peer(bob)).join();
      alice.endpoint.async().send(Bytes.zeros(2), alice.peer(bob)).join();

      // A future of the JDK's own makes no progress, so the domain's thread does it all.
      assertThat(CompletableFuture.anyOf(second)).succeedsWithin(Rig.PATIENCE).isEqualTo(2L);
    }
  }

  @OnEveryProvider
  void moreCallbacksMayWaitAtOnceThanOneStackHolds(String provider) throws Exception {
    int calls = 5_000;
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      AsyncEndpoint async = bob.endpoint.async();
      List<CompletableFuture<Long>> replies = new ArrayList<>();
      for (int i = 0; i < calls; i++) {
        replies.add(
            async
                .receiveTaggedMessage(Peer.ANY, i, 0, 0)
                .thenApply(
                    first ->
                        async
                            .receiveTaggedMessage(Peer.ANY, calls + first.tag(), 0, 0)
                            .join()
                            .tag()));
      }

      for (int tag = 0; tag < 2 * calls; tag++) {
        var _ = alice.endpoint.async().sendTagged(Bytes.zeros(0), alice.peer(bob), tag);
      }

      for (int i = 0; i < calls; i++) {
        assertThat(CompletableFuture.anyOf(replies.get(i)))
            .succeedsWithin(Rig.PATIENCE)
            .isEqualTo((long) calls + i);
      }
    }
  }

  @OnEveryProvider
  void aCallbackMayCloseItsDomain(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      CompletableFuture<Void> closed =
          bob.endpoint.async().receiveMessage(Peer.ANY, 8).thenRun(bob::closeWithDomain);

      var _ = alice.endpoint.async().send(Bytes.zeros(1), alice.peer(bob));

      assertThat(CompletableFuture.anyOf(closed)).succeedsWithin(Rig.PATIENCE);
      assertThatThrownBy(bob.domain::openCounter).hasMessageContaining("closed");
    }
  }

  @OnEveryProvider
  void closingCompletesWhatIsPending(String provider) throws Exception {
    List<CompletableFuture<?>> pending = new ArrayList<>();
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      pending.add(alice.endpoint.async().receiveMessage(Peer.ANY, 8));
      pending.add(alice.endpoint.async().receive(Bytes.zeros(8), Peer.ANY));
      pending.add(alice.endpoint.async().send(Bytes.zeros(Bytes.LARGE), alice.peer(bob)));
      alice.endpoint.close();
    }
    pending.forEach(future -> assertFails(future, ErrorCode.ECANCELED, "closed"));
  }

  @Test
  void futuresNeedAThreadSafeDomain() throws Exception {
    try (Rig rig = new Rig("local", hints -> hints.threading(Threading.DOMAIN))) {
      assertThatThrownBy(rig.node().endpoint::async).hasMessageContaining("Threading.SAFE");
    }
  }

  private interface RankCode {
    Object run(Job job, AsyncEndpoint async, Peer first) throws Exception;
  }

  /** The results of four simulated ranks, and then the run's digest. */
  private static List<Object> simulate(long seed, RankCode code) throws InterruptedException {
    try (Simulation simulation =
        Simulation.builder().ranks(4).seed(seed).recoverableFaults(true).build()) {
      List<Object> results =
          new ArrayList<>(
              simulation.call(
                  job -> {
                    try (Fabric fabric = Fabric.open();
                        Domain domain = fabric.openDomain();
                        AddressVector peers = domain.openAddressVector();
                        Endpoint endpoint = domain.endpoint().addressVector(peers).open()) {
                      job.put("address", endpoint.address().toString());
                      job.barrier();
                      Peer first = peers.insert(Address.parse(job.get(0, "address")));
                      Object result = code.run(job, endpoint.async(), first);
                      job.barrier();
                      return result;
                    }
                  }));
      results.add(simulation.digest());
      return results;
    }
  }

  @Test
  void waitsForFuturesReplayInASimulation() throws Exception {
    RankCode gather =
        (job, async, first) -> {
          List<Long> order = new ArrayList<>();
          CompletableFuture<?>[] all = new CompletableFuture<?>[job.rank() == 0 ? 30 : 10];
          for (int i = 0; i < all.length; i++) {
            all[i] =
                job.rank() == 0
                    ? async
                        .receiveTaggedMessage(Peer.ANY, 0, -1, 1 << 20)
                        .thenAccept(message -> order.add(message.tag()))
                    : async.sendTagged(Bytes.zeros(3000 * i), first, 100L * job.rank() + i);
          }
          async.adopt(CompletableFuture.allOf(all)).join();
          return order;
        };

    for (int seed = 0; seed < 5; seed++) {
      List<Object> once = simulate(seed, gather);
      assertThat((List<?>) once.getFirst()).hasSize(30);
      assertThat(simulate(seed, gather)).isEqualTo(once);
    }
  }

  @Test
  void aTimedWaitTakesVirtualTime() throws Exception {
    List<Object> results =
        simulate(
            0,
            (job, async, _) -> {
              CompletableFuture<?> never = async.receiveMessage(Peer.ANY, 0);
              assertThatThrownBy(() -> never.get(1, TimeUnit.HOURS))
                  .isInstanceOf(TimeoutException.class);
              return Duration.ofNanos(job.nanoTime()).toHours();
            });
    assertThat(results.subList(0, 4)).containsOnly(1L);
  }

  @Test
  void aSimulationSeesADeadlockOfFutures() {
    assertThatThrownBy(() -> simulate(0, (_, async, _) -> async.receiveMessage(Peer.ANY, 0).join()))
        .isInstanceOf(SimulationException.class);
  }
}
