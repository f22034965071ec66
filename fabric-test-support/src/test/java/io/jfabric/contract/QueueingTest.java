package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.ErrorCode;
import io.jfabric.InPlaceCompletion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.QueueingEndpoint;
import io.jfabric.Setting;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Posts that are never refused, completion in place, and queues with a handler. */
class QueueingTest {
  private static InPlaceCompletion send(Node from, Node to, long tag, MemorySegment bytes) {
    InPlaceCompletion entry = InPlaceCompletion.create();
    from.endpoint.queueing().sendTagged(bytes, 0, bytes.byteSize(), from.peer(to), tag, 0, entry);
    return entry;
  }

  private static InPlaceCompletion receive(Node node, long tag, MemorySegment bytes) {
    InPlaceCompletion entry = InPlaceCompletion.create();
    node.endpoint.queueing().receiveTagged(bytes, 0, bytes.byteSize(), Peer.ANY, tag, 0, entry);
    return entry;
  }

  @OnEveryProvider
  void partsOfSegmentsEndInTheirEntriesAndNotInTheQueue(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      InPlaceCompletion sent = InPlaceCompletion.create();
      InPlaceCompletion received = InPlaceCompletion.create();
      for (int length : new int[] {0, 1, 4, 24, 300, 16_384, 16_385, 65_536, 65_537, Bytes.LARGE}) {
        MemorySegment source = Bytes.random(length, length + 3);
        MemorySegment target = Bytes.zeros(length + 20);
        long data = length % 2 == 0 ? length : -length;
        bob.endpoint
            .queueing()
            .receiveTagged(target, 5, length + 10, bob.peer(alice), 6, 1, received);
        assertThat(received.isDone()).isFalse();
        alice.endpoint.queueing().sendTagged(source, 3, length, alice.peer(bob), 7, data, sent);
        rig.until(() -> sent.isDone() && received.isDone());

        assertThat(List.of(sent, received)).noneMatch(Completion::failed);
        assertThat(List.of(received.length(), received.tag(), received.data()))
            .containsExactly((long) length, 7L, data);
        Bytes.assertSame(target.asSlice(5, length), source.asSlice(3));
        Bytes.assertSame(target.asSlice(5L + length), Bytes.zeros(15));
      }
      alice.assertQuiet();
      bob.assertQuiet();
    }
  }

  @OnEveryProvider
  void aShortReceiveKeepsTheStartOfARendezvousMessageWhetherPostedOrNot(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      MemorySegment source = Bytes.random(1, 100_000);
      for (int capacity : new int[] {0, 10, 65_536, 70_000}) {
        for (boolean posted : new boolean[] {true, false}) {
          MemorySegment target = Bytes.zeros(capacity);
          InPlaceCompletion early = posted ? receive(bob, 1, target) : null;
          InPlaceCompletion sent = send(alice, bob, 1, source);
          bob.holds(posted ? 0 : 1);
          InPlaceCompletion received = posted ? early : receive(bob, 1, target);
          rig.until(() -> sent.isDone() && received.isDone());

          assertThat(sent.failed()).isFalse();
          assertThat(received.error()).isEqualTo(ErrorCode.ETRUNC);
          Bytes.assertSame(target, source.asSlice(0, capacity));
        }
      }
    }
  }

  @OnEveryProvider
  void postsBeyondTheSlotsKeepTheirOrderAndHoldUpNoOtherPeer(String provider) throws Exception {
    try (Rig rig =
        new Rig(
            provider,
            hints ->
                hints
                    .set(Setting.TRANSMIT_SLOTS, 4L)
                    .set(Setting.RECEIVE_SLOTS, 4L)
                    .set(Setting.UNEXPECTED_BYTES, 0L)
                    .set(Setting.UNEXPECTED_ANNOUNCEMENTS, 0L))) {
      Node alice = rig.node();
      Node stuck = rig.node();
      Node other = rig.node();
      List<InPlaceCompletion> entries = new ArrayList<>();
      for (int i = 0; i < 1_000; i++) {
        entries.add(send(alice, stuck, 1, Bytes.longs(i)));
      }
      InPlaceCompletion passing = receive(other, 2, Bytes.zeros(8));
      InPlaceCompletion passed = send(alice, other, 2, Bytes.longs(0));
      rig.until(() -> passing.isDone() && passed.isDone());
      assertThat(entries.getLast().isDone()).isFalse();
      assertThat(alice.endpoint.trySend(Bytes.longs(0), alice.peer(other), null)).isFalse();

      long[] values = new long[1_000];
      for (int i = 0; i < values.length; i++) {
        entries.add(receive(stuck, 1, MemorySegment.ofArray(values).asSlice(8L * i, 8)));
      }
      rig.until(() -> entries.stream().allMatch(InPlaceCompletion::isDone));
      assertThat(entries).noneMatch(Completion::failed);
      assertThat(values).isSorted().doesNotHaveDuplicates();
    }
  }

  @OnEveryProvider
  void eachThreadWaitsForItsOwnEntry(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node node = rig.node();
      QueueingEndpoint posts = node.endpoint.queueing();
      InPlaceCompletion first = receive(node, 1, Bytes.zeros(8));
      InPlaceCompletion[] others = {
        null, receive(node, 2, Bytes.zeros(8)), InPlaceCompletion.create()
      };
      posts.begin(others[2]);
      assertThat(posts.await(first, Duration.ofMillis(1))).isFalse();
      assertThat(posts.awaitAny(others, Duration.ZERO)).isEqualTo(-1);

      Future<Boolean> one = Rig.inBackground(() -> posts.await(first, Rig.PATIENCE));
      Future<Integer> any = Rig.inBackground(() -> posts.awaitAny(others, Rig.PATIENCE));
      posts.complete(others[2]);
      assertThat(any.get()).isEqualTo(2);
      assertThat(one).isNotDone();
      send(node, node, 1, Bytes.longs(1));
      assertThat(one.get()).isTrue();
    }
  }

  @OnEveryProvider
  void aCancelOrACloseEndsAnEntry(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      InPlaceCompletion unmatched = send(alice, bob, 1, Bytes.zeros(Bytes.LARGE));
      InPlaceCompletion cancelled = receive(alice, 1, Bytes.zeros(8));
      InPlaceCompletion left = receive(alice, 2, Bytes.zeros(8));
      bob.holds(1);
      assertThat(bob.endpoint.queueing().cancel(cancelled)).isFalse();
      assertThat(alice.endpoint.queueing().cancel(cancelled)).isTrue();
      assertThat(alice.endpoint.queueing().cancel(cancelled)).isFalse();
      assertThat(alice.endpoint.queueing().cancel(unmatched)).isTrue();
      rig.until(unmatched::isDone);
      alice.endpoint.close();

      assertThat(List.of(unmatched, cancelled, left))
          .allMatch(entry -> entry.isDone() && entry.error() == ErrorCode.ECANCELED);
    }
  }

  @OnEveryProvider
  void anOperationThatNobodyWaitsForGoesToTheHandlerDuringAnyProgress(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Domain domain = rig.domain();
      List<String> handled = new ArrayList<>();
      CompletionQueue queue =
          rig.own(
              domain.openHandlerQueue(
                  entry -> handled.add(entry.context() + " " + entry.failed())));
      Node node = rig.node(domain, builder -> builder.receiveQueue(queue));
      QueueingEndpoint posts = node.endpoint.queueing();
      List<InPlaceCompletion> entries =
          Stream.of(1, 2, 3, 4).map(tag -> receive(node, tag, Bytes.zeros(8))).toList();
      assertThat(node.endpoint.cancel("none yet")).isFalse();
      for (int i = 0; i < 3; i++) {
        assertThat(posts.reportToQueue(entries.get(i), List.of("a", "b", "c").get(i))).isTrue();
      }
      assertThat(posts.cancel(entries.get(1))).isTrue();
      assertThat(node.endpoint.cancel("c")).isTrue();
      assertThatThrownBy(() -> posts.complete(entries.get(0)))
          .hasMessageContaining("has a pending operation");
      assertThat(handled).isEmpty();
      send(node, node, 1, Bytes.longs(1));
      send(node, node, 4, Bytes.longs(4));

      assertThat(posts.await(entries.get(3), Rig.PATIENCE)).isTrue();
      assertThat(handled).containsExactly("b true", "c true", "a false");
      assertThat(posts.reportToQueue(entries.get(3), "late")).isFalse();
      assertThat(entries.get(0).isDone()).isFalse();
      posts.complete(entries.get(0));
      assertThat(entries.get(0).isDone()).isTrue();
    }
  }

  @OnEveryProvider
  void misuseThrowsAndChangesNothing(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node node = rig.node();
      QueueingEndpoint posts = node.endpoint.queueing();
      MemorySegment bytes = Bytes.zeros(8);
      InPlaceCompletion pending = receive(node, 1, bytes);
      InPlaceCompletion free = InPlaceCompletion.create();

      assertThatThrownBy(() -> posts.sendTagged(bytes, 0, 8, node.peer(node), 1, 0, pending))
          .hasMessageContaining("has not ended");
      assertThatThrownBy(() -> posts.sendTagged(bytes, 1, 8, node.peer(node), 1, 0, free))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> posts.receiveTagged(bytes, -1, 4, Peer.ANY, 1, 0, free))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(
              () ->
                  posts.post(
                      Operation.create().receive(Peer.ANY).multiReceive().buffer(bytes), free))
          .hasMessageContaining("multi-receive");
      assertThatThrownBy(() -> posts.complete(free)).hasMessageContaining("done already");
      assertThatThrownBy(
              () -> {
                var _ = posts.awaitAny(new InPlaceCompletion[2], Duration.ZERO);
              })
          .hasMessageContaining("are null");
      rig.settle();
      assertThat(free.isDone()).isTrue();
      assertThat(pending.isDone()).isFalse();
      assertThat(node.endpoint.statistics().pendingReceives()).isOne();
    }
  }
}
