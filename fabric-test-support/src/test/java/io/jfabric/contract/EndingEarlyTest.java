package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Completion;
import io.jfabric.CompletionLevel;
import io.jfabric.CompletionQueue;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.ErrorCode;
import io.jfabric.Event;
import io.jfabric.EventQueue;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Setting;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Cancellation, closed arenas, and peers that leave or are given up on. */
class EndingEarlyTest {
  private static final int HUGE = 24 << 20;

  @OnEveryProvider
  void aCancelAtAnyStageGivesExactlyOneCompletionAndTheSidesAgree(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      Set<Boolean> outcomes = new HashSet<>();
      for (int tag = 0; tag < 48; tag++) {
        MemorySegment message = Bytes.random(tag, tag % 2 == 0 ? Bytes.LARGE : 8);
        boolean receiveFirst = tag % 4 < 2;
        Integer context = tag;
        MemorySegment buffer = Bytes.zeros((int) message.byteSize());
        Operation receive =
            Operation.create().receive(Peer.ANY).tag(tag).buffer(buffer).context(context);
        if (receiveFirst) {
          bob.post(receive);
        }
        alice.post(
            Operation.create()
                .send(alice.peer(bob))
                .tag(tag)
                .buffer(message)
                .level(CompletionLevel.MATCH)
                .context(context));
        for (int round = 0; round < tag / 4; round++) {
          rig.round();
        }
        alice.endpoint.cancel(context);
        Completion send = alice.next(context);
        outcomes.add(send.failed());
        if (!receiveFirst) {
          bob.post(receive);
        }
        bob.endpoint.cancel(context);

        if (send.failed()) {
          assertThat(send.error()).isEqualTo(ErrorCode.ECANCELED);
          bob.failed(context, ErrorCode.ECANCELED);
        } else {
          bob.done(context);
          Bytes.assertSame(buffer, message);
        }
      }
      assertThat(outcomes).as("both sides of the race").hasSize(2);
      alice.assertQuiet();
      bob.assertQuiet();
      bob.holds(0);
    }
  }

  @OnEveryProvider
  void aSendThatWaitsBehindAFenceCanBeCancelled(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 1, Bytes.zeros(Bytes.LARGE), "unmatched");
      alice.post(Operation.create().send(alice.peer(bob)).tag(2).fence().context("fenced"));
      alice.send(bob, 3, Bytes.zeros(1), "behind");
      alice.assertQuiet();

      assertThat(alice.endpoint.cancel("fenced")).isTrue();
      alice.failed("fenced", ErrorCode.ECANCELED);
      alice.done("behind");
      assertThat(alice.endpoint.cancel("fenced")).isFalse();
    }
  }

  @OnEveryProvider
  void aReceiveWhoseArenaIsClosedFailsAloneAndLeavesItsMessageToTheNext(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      for (int length : new int[] {8, Bytes.LARGE}) {
        try (Arena arena = Arena.ofShared()) {
          bob.post(
              Operation.create()
                  .receive(Peer.ANY)
                  .tag(1)
                  .buffer(arena.allocate(length))
                  .context("closed"));
        }
        MemorySegment next = bob.receive(1, length, "next");
        alice.send(bob, 1, Bytes.random(1, length), "s");
        bob.failed("closed", ErrorCode.EFAULT);
        bob.done("next");
        Bytes.assertSame(next, Bytes.random(1, length));
        alice.done("s");
      }
    }
  }

  @OnEveryProvider
  void anArenaClosedInMidTransferLeavesTheLinkWhole(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      try (Arena arena = Arena.ofShared()) {
        alice.send(bob, 1, arena.allocate(HUGE), "closed source");
        bob.holds(1);
      }
      bob.receive(1, HUGE, "r");
      alice.failed("closed source", ErrorCode.EFAULT);
      bob.failed("r", ErrorCode.ECANCELED);

      // In two parts, which no NIC can pull before the arena closes.
      MemorySegment half = Bytes.zeros(HUGE / 2);
      alice.post(
          Operation.create().send(alice.peer(bob)).tag(2).buffer(half).buffer(half).context("s"));
      bob.holds(1);
      try (Arena arena = Arena.ofShared()) {
        bob.post(
            Operation.create()
                .receive(Peer.ANY)
                .tag(2)
                .buffer(arena.allocate(HUGE))
                .context("closed target"));
      }
      bob.failed("closed target", ErrorCode.EFAULT);
      alice.done("s");

      MemorySegment later = bob.receive(3, Bytes.LARGE, "later");
      alice.send(bob, 3, Bytes.random(3, Bytes.LARGE), "later");
      bob.done("later");
      Bytes.assertSame(later, Bytes.random(3, Bytes.LARGE));
    }
  }

  @OnEveryProvider
  void aPeerThatLeavesFailsWhatIsTiedToItAndNothingElse(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Domain domain = rig.domain();
      EventQueue events = rig.own(domain.openEventQueue());
      Node server = rig.node(domain, builder -> builder.eventQueue(events));
      Node leaver = rig.node();
      Node other = rig.node();
      Peer gone = server.peer(leaver);
      leaver.send(server, 1, Bytes.random(1, 8), "last words");
      leaver.done("last words");
      server.post(Operation.create().receive(gone).tag(2).context("directed"));
      server.receive(2, 8, "any");
      server.send(leaver, 3, Bytes.zeros(Bytes.LARGE), "unmatched");
      leaver.holds(1);
      leaver.endpoint.close();

      assertThat(server.failed("directed", ErrorCode.ECONNRESET).errorMessage())
          .contains(gone.address().toString());
      assertThat(server.failed("unmatched", ErrorCode.ECONNRESET).peer()).isSameAs(gone);
      Event event = rig.nextEvent(events);
      assertThat(event.kind()).isEqualTo(Event.Kind.PEER_LEFT);
      assertThat(event.peerAddress()).isEqualTo(gone.address());
      server.post(
          Operation.create().receive(gone).tag(1).buffer(Bytes.zeros(8)).context("last words"));
      server.done("last words");
      assertThat(server.endpoint.statistics().peers()).isZero();
      other.send(server, 2, Bytes.zeros(8), "s");
      server.done("any");
    }
  }

  @OnEveryProvider
  void anAddressWhoseEndpointHasClosedFailsByName(String provider) throws Exception {
    try (Rig rig =
        new Rig(provider, hints -> hints.set(Setting.CONNECT_TIMEOUT, Duration.ofMillis(300)))) {
      Node alice = rig.node();
      Node gone = rig.node();
      gone.endpoint.close();
      alice.send(gone, 1, Bytes.zeros(8), "s");
      alice.post(Operation.create().receive(alice.peer(gone)).context("r"));
      for (String context : List.of("s", "r")) {
        assertThat(
                alice.failed(context, ErrorCode.ECONNREFUSED, ErrorCode.ETIMEDOUT).errorMessage())
            .contains(gone.endpoint.address().toString());
      }
    }
  }

  @OnEveryProvider
  void anAbortInMidRendezvousReturnsTheBuffersWithoutThePeersHelp(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 1, Bytes.random(1, HUGE), "s");
      bob.holds(1);
      MemorySegment buffer = bob.receive(1, HUGE, "r");
      bob.endpoint.abort(bob.peer(alice));
      Completion entry = Completion.create();
      assertThat(bob.queue.readError(entry).error()).isEqualTo(ErrorCode.ECONNABORTED);
      buffer.fill((byte) 0);

      alice.failed("s", ErrorCode.ECONNRESET);
      Bytes.assertSame(buffer, Bytes.zeros(HUGE));
      bob.receive(2, 8, "afresh");
      alice.send(bob, 2, Bytes.zeros(8), "afresh");
      bob.done("afresh");
    }
  }

  @OnEveryProvider
  void aSilentPeerIsAbortedOnlyIfATimeOutIsSet(String provider) throws Exception {
    try (Rig rig =
        new Rig(provider, hints -> hints.set(Setting.PEER_TIMEOUT, Duration.ofMillis(200)))) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 1, Bytes.zeros(Bytes.LARGE), "s");
      Completion entry = Completion.create();
      assertThat(alice.queue.await(entry, Rig.PATIENCE))
          .isEqualTo(CompletionQueue.Result.ERROR_AVAILABLE);
      assertThat(alice.failed("s", ErrorCode.ETIMEDOUT).errorMessage())
          .contains("fabric.peer.timeout", "200 ms");
    }
  }

  @OnEveryProvider
  void aRemovedPeerNeverReachesTheNextOwnerOfItsIndex(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      Node carol = rig.node();
      Counter go = rig.own(alice.domain.openCounter());
      Peer stale = alice.peer(bob);
      alice.post(Operation.create().send(stale).tag(1).after(go, 1).context("deferred"));
      alice.peers.remove(stale);
      assertThat(alice.peer(carol).index()).isEqualTo(stale.index());

      assertThatThrownBy(() -> alice.post(Operation.create().send(stale)))
          .hasMessageContaining("was removed");
      go.add(1);
      alice.send(carol, 2, Bytes.zeros(1), "s");
      bob.receive(1, 0, "r");
      carol.receive(2, 1, "r");
      bob.done("r");
      carol.done("r");
      carol.holds(0);
    }
  }

  @OnEveryProvider
  void closingLetsAcceptedSendsReachASlowReceiver(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.set(Setting.LINGER, Rig.PATIENCE))) {
      Node alice = rig.node();
      Node bob = rig.node();
      for (int i = 0; i < 300; i++) {
        alice.send(bob, i, Bytes.random(i, i % 50 == 0 ? Bytes.LARGE : 4000), i);
      }
      Future<?> closing = Rig.inBackground(Executors.callable(alice.endpoint::close));
      for (int i = 0; i < 300; i++) {
        MemorySegment buffer = Bytes.zeros(i % 50 == 0 ? Bytes.LARGE : 4000);
        bob.endpoint.blocking().receiveTagged(buffer, Peer.ANY, i, 0);
        Bytes.assertSame(buffer, Bytes.random(i, (int) buffer.byteSize()));
      }
      rig.until(closing::isDone);
      closing.get();
    }
  }

  @OnEveryProvider
  void closingFirstAnswersEverySendThatItHasTaken(String provider) throws Exception {
    try (Rig rig =
        new Rig(
            provider,
            hints ->
                hints.set(Setting.LINGER, Rig.PATIENCE).set(Setting.SHM_RING_BYTES, 32L << 10))) {
      Node alice = rig.node();
      Node bob = rig.node();
      for (int i = 0; i < 2_000; i++) {
        alice.post(Operation.create().send(alice.peer(bob)).tag(1).level(CompletionLevel.MATCH));
      }
      bob.holds(2_000);
      for (int i = 0; i < 2_000; i++) {
        bob.post(Operation.create().receive(Peer.ANY).tag(1));
      }
      Future<?> closing = Rig.inBackground(Executors.callable(bob.endpoint::close));
      alice.done(2_000, "sends");
      rig.until(closing::isDone);
      closing.get();
    }
  }
}
