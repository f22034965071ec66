package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Completion;
import io.jfabric.CompletionLevel;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A link that is lost while both endpoints live leaves no silent gap between messages. */
class LostLinkTest {
  @OnEveryProvider
  void theFirstMessageOverANewLinkSaysThatOthersMayBeMissing(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      assertThat(pass(alice, bob, 8).followsGap()).isFalse();

      for (int length : new int[] {8, Bytes.LARGE}) {
        alice.endpoint.abort(alice.peer(bob));
        rig.until(() -> bob.endpoint.statistics().peers() == 0);

        assertThat(pass(alice, bob, length).followsGap()).isTrue();
        assertThat(pass(alice, bob, length).followsGap()).isFalse();
        assertThat(pass(bob, alice, length).followsGap()).isTrue();
      }
    }
  }

  @OnEveryProvider
  void anUnexpectedMessageKeepsTheMarkOfItsGap(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      pass(alice, bob, 8);
      bob.endpoint.abort(bob.peer(alice));
      rig.until(() -> alice.endpoint.statistics().peers() == 0);

      alice.send(bob, 1, Bytes.zeros(8), "send");
      bob.holds(1);
      bob.receive(1, 8, "receive");

      assertThat(bob.done("receive").followsGap()).isTrue();
    }
  }

  @OnEveryProvider
  void withoutReconnectingALostPeerStaysLost(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node(rig.domain(), Endpoint.Builder::noReconnect);
      alice.send(bob, 1, Bytes.longs(41), "early");
      bob.holds(1);

      alice.endpoint.abort(alice.peer(bob));

      Completion loss = bob.failed(null, ErrorCode.ECONNRESET);
      assertThat(loss.isPeerLoss()).isTrue();
      assertThat(loss.peerAddress()).isEqualTo(alice.endpoint.address());
      bob.send(alice, 2, Bytes.zeros(8), "send");
      assertThat(bob.failed("send", ErrorCode.ECONNRESET).isPeerLoss()).isFalse();
      bob.post(Operation.create().send(bob.peer(alice)).tag(2).inject().noCompletion());
      assertThat(bob.failed(null, ErrorCode.ECONNRESET).isPeerLoss()).isFalse();

      alice.post(
          Operation.create()
              .send(alice.peer(bob))
              .tag(1)
              .level(CompletionLevel.DELIVERY)
              .context("late"));
      assertThat(alice.next("late").failed()).isTrue();

      MemorySegment early = Bytes.longs(0);
      bob.post(Operation.create().receive(bob.peer(alice)).tag(1).buffer(early).context("first"));
      bob.post(Operation.create().receive(bob.peer(alice)).tag(1).context("second"));
      bob.done("first");
      Bytes.assertSame(early, Bytes.longs(41));
      bob.failed("second", ErrorCode.ECONNRESET);
      bob.assertQuiet();
      pass(rig.node(), bob, 8);
    }
  }

  @OnEveryProvider
  void withoutReconnectingAnAbortIsFinalAndGetsNoEntry(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node(rig.domain(), Endpoint.Builder::noReconnect);
      Node bob = rig.node();
      Node stranger = rig.node();
      pass(alice, bob, 8);

      for (Node aborted : List.of(bob, stranger)) {
        alice.endpoint.abort(alice.peer(aborted));
        alice.send(aborted, 1, Bytes.zeros(8), "send");
        alice.failed("send", ErrorCode.ECONNABORTED);
      }
      alice.assertQuiet();
    }
  }

  private static Completion pass(Node from, Node to, int length) {
    to.receive(1, length, "receive");
    from.send(to, 1, Bytes.zeros(length), "send");
    from.done("send");
    return to.done("receive");
  }
}
