package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.AddressVector;
import io.jfabric.CompletionQueue;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Setting;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

class FlowControlTest {
  private static final long CAP_BYTES = 256 << 10;
  private static final long ALLOWANCE_BYTES = 16 << 10;

  @OnEveryProvider
  void tenThousandSendsCanBeReceivedLastFirstInBoundedMemory(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.set(Setting.UNEXPECTED_BYTES, CAP_BYTES))) {
      Node alice = rig.node();
      Node bob = rig.node();
      for (int tag = 0; tag < 10_000; tag++) {
        Operation send =
            Operation.create().send(alice.peer(bob)).tag(tag).buffer(Bytes.random(tag, 200));
        alice.post(tag % 2 == 0 ? send : send.inject().noCompletion());
      }
      bob.holds(10_000);
      assertThat(bob.endpoint.statistics().unexpectedBytes())
          .isBetween(CAP_BYTES / 4, CAP_BYTES + ALLOWANCE_BYTES);
      assertThat(bob.endpoint.describePending()).contains("fabric.unexpected.bytes");

      for (int tag = 9_999; tag >= 0; tag--) {
        MemorySegment buffer = bob.receive(tag, 200, tag);
        bob.done(tag);
        Bytes.assertSame(buffer, Bytes.random(tag, 200));
      }
      alice.done(5_000, "sends");
      assertThat(bob.endpoint.statistics().unexpectedBytes()).isZero();

      // With the store empty again, a small send no longer waits for its receive.
      rig.settle();
      alice.send(bob, 1, Bytes.zeros(200), "eager again");
      alice.done("eager again");
    }
  }

  @OnEveryProvider
  void aThousandSendersShareOneCap(String provider) throws Exception {
    try (Rig rig =
        new Rig(
            provider,
            hints ->
                hints
                    .set(Setting.UNEXPECTED_BYTES, CAP_BYTES)
                    .set(Setting.SHM_RING_BYTES, 32L << 10))) {
      Node bob = rig.node();
      Domain domain = rig.domain();
      AddressVector peers = rig.own(domain.openAddressVector());
      Peer target = peers.insert(bob.endpoint.address());
      Counter sent = rig.own(domain.openCounter());
      MemorySegment message = Bytes.random(1, 4000);
      for (int sender = 0; sender < 1_000; sender++) {
        Endpoint endpoint =
            rig.own(domain.endpoint().addressVector(peers).counter(sent, Counted.SEND).open());
        for (int i = 0; i < 10; i++) {
          assertThat(endpoint.trySendTagged(message, target, sender, null)).isTrue();
        }
        if (sender % 50 == 0) {
          bob.holds(10 * (sender + 1));
        }
      }
      bob.holds(10_000);
      assertThat(bob.endpoint.statistics().unexpectedBytes())
          .isLessThanOrEqualTo(CAP_BYTES + 1_000 * ALLOWANCE_BYTES);

      List<MemorySegment> buffers = new ArrayList<>();
      for (int i = 0; i < 10_000; i++) {
        buffers.add(bob.receive(999 - i % 1_000, 4000, null));
      }
      bob.done(10_000, "receives");
      buffers.forEach(buffer -> Bytes.assertSame(buffer, message));
      rig.until(() -> sent.read() == 10_000);
    }
  }

  @OnEveryProvider
  void announcementsStopAtTheCapWhileOtherSendersCarryOnAndAllArriveInOrder(String provider)
      throws Exception {
    try (Rig rig =
        new Rig(
            provider,
            hints ->
                hints.set(Setting.EAGER_BYTES, 0L).set(Setting.UNEXPECTED_ANNOUNCEMENTS, 200L))) {
      Node alice = rig.node();
      Node bob = rig.node();
      Node carol = rig.node();
      for (int i = 0; i < 1_000; i++) {
        alice.send(bob, 1, Bytes.random(i, 8), i);
      }
      rig.until(() -> bob.endpoint.describePending().contains("fabric.unexpected.announcements"));
      rig.settle();
      assertThat(bob.endpoint.statistics().unexpectedMessages()).isBetween(200, 200 + 128);
      assertThat(alice.endpoint.describePending()).contains("fabric.unexpected.announcements");

      for (int i = 0; i < 300; i++) {
        carol.send(bob, 2, Bytes.zeros(8), null);
      }
      for (int i = 0; i < 300; i++) {
        bob.receive(2, 8, "carol's");
        bob.done("carol's");
      }
      for (int i = 0; i < 1_000; i++) {
        MemorySegment buffer = bob.receive(1, 8, i);
        bob.done(i);
        Bytes.assertSame(buffer, Bytes.random(i, 8));
      }
      alice.done(1_000, "sends");
      assertThat(bob.endpoint.describePending()).endsWith("nothing is pending");
    }
  }

  @OnEveryProvider
  void byDefaultOneSenderCanAnnounceWithEverySlot(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      MemorySegment message = Bytes.zeros(20_000);
      for (int tag = 0; tag < 16_384; tag++) {
        alice.send(bob, tag, message, tag);
      }
      bob.receive(16_383, 20_000, "the last");
      bob.done("the last");
    }
  }

  @OnEveryProvider
  void aSenderWithoutSlotsIsPushedBackAndToldWhichSettingToRaise(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.set(Setting.TRANSMIT_SLOTS, 3L))) {
      Node alice = rig.node();
      Node bob = rig.node();
      MemorySegment large = Bytes.zeros(Bytes.LARGE);
      for (int tag = 0; tag < 3; tag++) {
        alice.send(bob, tag, large, tag);
      }
      bob.holds(3);
      assertThat(alice.endpoint.trySendTagged(large, alice.peer(bob), 3, 3)).isFalse();
      assertThat(alice.endpoint.describePending())
          .contains("fabric.transmit.slots", "waits for a matching receive");

      bob.receive(1, Bytes.LARGE, "r");
      alice.done(1);
      assertThat(alice.endpoint.trySendTagged(large, alice.peer(bob), 3, 3)).isTrue();
    }
  }

  @OnEveryProvider
  void aSmallQueueHoldsPostsBackAndLosesNoEntry(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Domain domain = rig.domain();
      CompletionQueue small = rig.own(domain.openCompletionQueue(4));
      Node bob = rig.node(domain, builder -> builder.receiveQueue(small));
      Node alice = rig.node();
      for (int i = 0; i < 1_000; i++) {
        bob.receive(0, i % 7 == 0 ? 0 : 1, i);
      }
      for (int i = 0; i < 1_000; i++) {
        alice.send(bob, 0, Bytes.zeros(1), i);
      }
      rig.until(() -> bob.endpoint.statistics().pendingReceives() == 0);
      assertThat(bob.endpoint.tryReceive(Bytes.zeros(1), Peer.ANY, null)).isFalse();

      List<Object> seen = new ArrayList<>();
      small.poll(
          entry ->
              seen.add(
                  entry.failed() == ((int) entry.context() % 7 == 0)
                      ? entry.context()
                      : entry.toString()));
      assertThat(seen).isEqualTo(IntStream.range(0, 1_000).boxed().toList());
      assertThat(bob.endpoint.tryReceive(Bytes.zeros(1), Peer.ANY, null)).isTrue();
    }
  }
}
