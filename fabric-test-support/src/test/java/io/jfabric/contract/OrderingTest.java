package io.jfabric.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Access;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.CompletionLevel;
import io.jfabric.ErrorCode;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Ordering;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.UnaryOperator;

/** Fences and orderings, against every way that an access and a message can travel. */
class OrderingTest {
  private static final int[] LENGTHS = {8, 5000, Bytes.LARGE};

  @OnEveryProvider
  void aFencedAccessFollowsAnEarlierMessage(String provider) throws Exception {
    accessesFollowMessages(new Rig(provider), Operation::fence);
  }

  @OnEveryProvider
  void anOrderedAccessFollowsAnEarlierMessage(String provider) throws Exception {
    accessesFollowMessages(
        new Rig(
            provider, hints -> hints.ordering(Ordering.READ_AFTER_SEND, Ordering.WRITE_AFTER_SEND)),
        access -> access);
  }

  /**
   * The receive's buffer is the region, and the access is to the last word that the message fills.
   */
  private static void accessesFollowMessages(Rig rig, UnaryOperator<Operation> ordered)
      throws Exception {
    try (rig) {
      Node alice = rig.node();
      Node bob = rig.node();
      for (MemoryRegion region : regionsOf(rig, bob)) {
        for (int length : LENGTHS) {
          long offset = (length - 8L) & -8;
          MemorySegment message = Bytes.random(length, length);
          long sent = message.get(JAVA_LONG_UNALIGNED, offset);
          long[] seen = {0};
          Peer peer = alice.peer(bob);

          sendInto(region, alice, bob, message);
          finish(
              alice,
              bob,
              ordered.apply(
                  Operation.create()
                      .read(peer, region.key(), offset)
                      .buffer(MemorySegment.ofArray(seen))));
          assertThat(seen[0]).as("a read after %d bytes", length).isEqualTo(sent);

          sendInto(region, alice, bob, message);
          finish(
              alice,
              bob,
              ordered.apply(
                  Operation.create().write(peer, region.key(), offset).buffer(Bytes.longs(2))));
          assertThat(region.segment().get(JAVA_LONG_UNALIGNED, offset))
              .as("a write after %d bytes", length)
              .isEqualTo(2);

          sendInto(region, alice, bob, message);
          finish(
              alice,
              bob,
              ordered.apply(
                  Operation.create()
                      .atomic(peer, region.key(), offset, AtomicOperator.SUM, AtomicType.INT64)
                      .buffer(Bytes.longs(1))));
          assertThat(region.segment().get(JAVA_LONG_UNALIGNED, offset))
              .as("an atomic after %d bytes", length)
              .isEqualTo(sent + 1);
        }
      }
    }
  }

  @OnEveryProvider
  void aFenceHoldsBackTheAccessesAfterItToo(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      for (MemoryRegion region : regionsOf(rig, bob)) {
        sendInto(region, alice, bob, Bytes.longs(1));
        alice.post(Operation.create().send(alice.peer(bob)).tag(9).fence());
        finish(
            alice,
            bob,
            Operation.create().write(alice.peer(bob), region.key(), 0).buffer(Bytes.longs(2)));
        assertThat(region.segment().get(JAVA_LONG_UNALIGNED, 0)).isEqualTo(2);
      }
    }
  }

  @OnEveryProvider
  void anOrderedAccessDoesNotWaitForTheReceiveOfAnUnexpectedMessage(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.ordering(Ordering.WRITE_AFTER_SEND))) {
      Node alice = rig.node();
      Node bob = rig.node();
      long key = regionsOf(rig, bob).getFirst().key();
      alice.send(bob, 1, Bytes.zeros(Bytes.LARGE), "send");
      alice.post(
          Operation.create()
              .write(alice.peer(bob), key, 0)
              .buffer(Bytes.longs(2))
              .context("write"));
      alice.done("write");
      bob.receive(1, Bytes.LARGE, "receive");
      alice.done("send");
    }
  }

  @OnEveryProvider
  void aFencedCompletionAtMatchMeansThatEarlierSendsAreMatched(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      long key = regionsOf(rig, bob).getFirst().key();
      bob.receive(6, 8, "later");
      for (Operation fenced :
          List.of(
              Operation.create().send(alice.peer(bob)).tag(6),
              Operation.create().read(alice.peer(bob), key, 0))) {
        alice.send(bob, 5, Bytes.longs(5), "earlier");
        alice.done("earlier");
        alice.post(
            fenced.buffer(Bytes.longs(6)).fence().level(CompletionLevel.MATCH).context("fenced"));
        alice.post(Operation.create().send(alice.peer(bob)).tag(7).noCompletion());
        alice.assertQuiet();

        bob.receive(5, 8, "earlier");
        alice.done("fenced");
        bob.receive(7, 0, "after");
      }
    }
  }

  @OnEveryProvider
  void aFencedSendAtMatchFailsIfAnEarlierOneIsNeverReceived(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 5, Bytes.longs(5), "earlier");
      bob.receive(6, 0, "later");
      alice.post(
          Operation.create()
              .send(alice.peer(bob))
              .tag(6)
              .fence()
              .level(CompletionLevel.MATCH)
              .context("fenced"));
      bob.done("later");
      rig.settle();

      bob.endpoint.close();

      alice.failed("fenced", ErrorCode.ECONNRESET);
    }
  }

  /** One that peers may map or reach by the NIC, and one in an array. */
  private static List<MemoryRegion> regionsOf(Rig rig, Node owner) {
    Access[] rights = Access.values();
    return List.of(
        rig.own(owner.domain.allocate(Bytes.LARGE, rights)),
        rig.own(owner.domain.register(Bytes.zeros(Bytes.LARGE), rights)));
  }

  private static void sendInto(MemoryRegion region, Node from, Node to, MemorySegment message) {
    region.segment().fill((byte) 0);
    to.post(
        Operation.create().receive(Peer.ANY).tag(1).buffer(region.segment()).context("receive"));
    from.send(to, 1, message, "send");
  }

  /** The initiator gets a head start, in which an access that needs no help could overtake. */
  private static void finish(Node from, Node to, Operation access) {
    from.post(access.context("access"));
    for (int i = 0; i < 100; i++) {
      from.domain.progress();
    }
    from.done("access");
    from.done("send");
    to.done("receive");
  }
}
