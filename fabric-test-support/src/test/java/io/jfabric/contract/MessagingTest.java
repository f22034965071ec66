package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Access;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionFlag;
import io.jfabric.CompletionLevel;
import io.jfabric.CompletionQueue;
import io.jfabric.EndpointType;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Setting;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

class MessagingTest {
  private static final int[] SIZES = {
    0, 1, 8, 255, 4096, 4097, 16_383, 16_384, 16_385, 70_000, Bytes.LARGE
  };

  private record Wanted(int sender, long tag, long ignore) {
    boolean takes(Sent message) {
      return (sender < 0 || sender == message.sender()) && ((tag ^ message.tag()) & ~ignore) == 0;
    }
  }

  private record Sent(int sender, long tag, MemorySegment bytes) {}

  @OnEveryProvider
  void remoteDataKeepsAllItsBits(String provider) throws Exception {
    long[] values = {0, 1, 0x7FFF_FFFFL, 0x8000_0000L, 0xFFFF_FFFFL, 1L << 32, -1, Long.MIN_VALUE};
    try (Rig rig = new Rig(provider)) {
      Node sender = rig.node();
      Node receiver = rig.node();
      for (boolean expected : new boolean[] {true, false}) {
        for (long data : values) {
          if (expected) {
            receiver.receive(1, 8, "in");
          }
          sender.post(
              Operation.create().send(sender.peer(receiver)).tag(1).data(data).noCompletion());
          if (!expected) {
            receiver.holds(1);
            receiver.receive(1, 8, "in");
          }
          Completion entry = receiver.done("in");
          assertThat(entry.has(CompletionFlag.REMOTE_DATA)).isTrue();
          assertThat(entry.data()).isEqualTo(data);
        }
      }
    }
  }

  @OnEveryProvider
  void receivesOfEveryFormMatchInTheOrderOfTheirPosts(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node sender = rig.node();
      Node receiver = rig.node();
      receiver.receive(1, 8, "plain");
      receiver.post(
          Operation.create()
              .receive(Peer.ANY)
              .tag(1)
              .buffer(Bytes.zeros(4))
              .buffer(Bytes.zeros(4))
              .context("vector"));
      receiver.receive(1, 8, "cancelled");
      receiver.receive(1, 8, "last");
      assertThat(receiver.endpoint.statistics().pendingReceives()).isEqualTo(4);
      assertThat(receiver.endpoint.cancel("cancelled")).isTrue();
      receiver.failed("cancelled", ErrorCode.ECANCELED);
      receiver.receive(1, 8, "after the cancel");

      for (String context : List.of("plain", "vector", "last", "after the cancel")) {
        sender.send(receiver, 1, Bytes.zeros(8), "out");
        receiver.done(context);
      }
      assertThat(receiver.endpoint.statistics().pendingReceives()).isZero();
    }
  }

  @OnEveryProvider
  void messagesFromAnAllocatedRegionArriveLikeAnyOther(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node sender = rig.node();
      Node receiver = rig.node();
      MemorySegment region = rig.own(sender.domain.allocate(100_000, Access.REMOTE_READ)).segment();
      region.copyFrom(Bytes.random(1, 100_000));
      for (int keptBytes : new int[] {1, 2, 69_999, 70_000}) {
        MemorySegment in = Bytes.zeros(keptBytes);
        receiver.post(
            Operation.create()
                .receive(Peer.ANY)
                .tag(1)
                .buffer(in, 0, keptBytes / 2)
                .buffer(in.asSlice(keptBytes / 2))
                .context("in"));
        sender.post(
            Operation.create()
                .send(sender.peer(receiver))
                .tag(1)
                .buffer(region.asSlice(1000), 3, 70_000)
                .context("out"));
        Completion entry = receiver.next("in");
        sender.done("out");
        assertThat(entry.length()).isEqualTo(keptBytes);
        assertThat(entry.overflowLength()).isEqualTo(70_000 - keptBytes);
        assertThat(in.mismatch(region.asSlice(1003, keptBytes))).isEqualTo(-1);
      }
    }
  }

  @OnEveryProvider
  void aMessageInAnAllocatedRegionThatItsSenderGaveUpIsNotReceived(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node sender = rig.node();
      Node receiver = rig.node();
      MemorySegment region = rig.own(sender.domain.allocate(100_000, Access.REMOTE_READ)).segment();
      sender.send(receiver, 1, region, "out");
      receiver.holds(1);
      sender.endpoint.abort(sender.peer(receiver));
      region.fill((byte) 7);
      receiver.post(
          Operation.create()
              .receive(receiver.peer(sender))
              .tag(1)
              .buffer(Bytes.zeros(100_000))
              .context("in"));
      assertThat(receiver.next("in").failed()).isTrue();
    }
  }

  @OnEveryProvider
  void aReportNamesContextsButCallsNoCodeOfTheirs(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node node = rig.node();
      node.receive(1, 8, "the left halo");
      node.receive(1, 8, List.of("text of its own"));
      assertThat(node.endpoint.describePending())
          .contains("(the left halo)", "(java.util.")
          .doesNotContain("text of its own");
    }
  }

  /** Each message arrives before the next step, so a plain pair of lists says who must get what. */
  @OnEveryProvider
  void matchingAgreesWithTwoPlainLists(String provider) throws Exception {
    for (long seed = 1; seed <= 3; seed++) {
      try (Rig rig = new Rig(provider)) {
        SplittableRandom random = new SplittableRandom(seed);
        Node receiver = rig.node();
        List<Node> senders = List.of(rig.node(), rig.node(), receiver);
        Map<Integer, Wanted> posted = new LinkedHashMap<>();
        Map<Integer, MemorySegment> buffers = new HashMap<>();
        List<Sent> waiting = new ArrayList<>();
        for (int step = 0; step < 300; step++) {
          if (random.nextBoolean()) {
            Sent sent =
                new Sent(
                    random.nextInt(3),
                    random.nextInt(6),
                    Bytes.random(step, SIZES[random.nextInt(SIZES.length)]));
            Node sender = senders.get(sent.sender());
            sender.post(
                Operation.create()
                    .send(sender.peer(receiver))
                    .tag(sent.tag())
                    .buffer(sent.bytes())
                    .noCompletion());
            waiting.add(sent);
          } else {
            Wanted wanted =
                new Wanted(
                    random.nextInt(-2, 3),
                    random.nextInt(6),
                    random.nextBoolean() ? 0 : random.nextInt(8));
            Peer source =
                wanted.sender() < 0 ? Peer.ANY : receiver.peer(senders.get(wanted.sender()));
            buffers.put(step, Bytes.zeros(Bytes.LARGE));
            receiver.post(
                Operation.create()
                    .receive(source)
                    .tag(wanted.tag())
                    .ignore(wanted.ignore())
                    .buffer(buffers.get(step))
                    .context(step));
            posted.put(step, wanted);
          }
          for (Integer context : List.copyOf(posted.keySet())) {
            Sent match =
                waiting.stream().filter(posted.get(context)::takes).findFirst().orElse(null);
            if (match != null) {
              Completion entry = receiver.done(context);
              assertThat(entry.tag()).as("seed %d", seed).isEqualTo(match.tag());
              assertThat(entry.peerAddress())
                  .isEqualTo(senders.get(match.sender()).endpoint.address());
              Bytes.assertSame(buffers.remove(context).asSlice(0, entry.length()), match.bytes());
              posted.remove(context);
              waiting.remove(match);
            }
          }
          receiver.holds(waiting.size());
        }
        receiver.assertQuiet();
      }
    }
  }

  @OnEveryProvider
  void messagesOfEverySizeAndShapeMatchInSendingOrder(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.set(Setting.UNEXPECTED_BYTES, 64L << 10))) {
      Node alice = rig.node();
      Node bob = rig.node();
      SplittableRandom random = new SplittableRandom(7);
      List<MemorySegment> sent = new ArrayList<>();
      List<MemorySegment> received = new ArrayList<>();
      for (int i = 0; i < 200; i++) {
        sent.add(Bytes.random(i, SIZES[random.nextInt(SIZES.length)]));
        CompletionLevel level = CompletionLevel.values()[random.nextInt(4)];
        alice.post(
            inParts(Operation.create().send(alice.peer(bob)).level(level), sent.get(i), random));
      }
      for (MemorySegment message : sent) {
        received.add(Arena.ofAuto().allocate(message.byteSize()));
        bob.post(inParts(Operation.create().receive(Peer.ANY), received.getLast(), random));
      }
      alice.done(200, "sends");
      bob.done(200, "receives");
      for (int i = 0; i < 200; i++) {
        Bytes.assertSame(received.get(i), sent.get(i));
      }
    }
  }

  private static Operation inParts(
      Operation operation, MemorySegment whole, SplittableRandom random) {
    long start = 0;
    for (int cuts = random.nextInt(4); cuts > 0; cuts--) {
      long length = random.nextLong(whole.byteSize() - start + 1);
      operation.buffer(whole, start, length);
      start += length;
    }
    return operation.buffer(whole, start, whole.byteSize() - start);
  }

  @OnEveryProvider
  void deliveryNeedsThePeerAndMatchNeedsItsReceive(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 0, Bytes.zeros(1), "first contact");
      alice.done("first contact");
      Operation send = Operation.create();
      assertThat(
              alice.endpoint.tryPost(
                  send.send(alice.peer(bob))
                      .tag(1)
                      .level(CompletionLevel.DELIVERY)
                      .context("delivery")))
          .isTrue();
      assertThat(
              alice.endpoint.tryPost(
                  send.send(alice.peer(bob)).tag(2).level(CompletionLevel.MATCH).context("match")))
          .isTrue();
      assertThat(alice.endpoint.tryPost(send.send(alice.peer(bob)).tag(3).context("transmit")))
          .isTrue();

      Completion entry = Completion.create();
      assertThat(alice.queue.await(entry, Rig.PATIENCE))
          .isEqualTo(CompletionQueue.Result.COMPLETED);
      assertThat(entry.context()).isEqualTo("transmit");
      assertThat(alice.queue.await(entry, Duration.ofMillis(20)))
          .isEqualTo(CompletionQueue.Result.EMPTY);
      alice.done("delivery");
      alice.assertQuiet();
      bob.receive(2, 0, "r");
      alice.done("match");
    }
  }

  @OnEveryProvider
  void aSenderThatIsInsertedAfterItsMessageArrivedIsStillNamedAndMatched(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 5, Bytes.zeros(3), "s");
      bob.holds(1);
      bob.post(
          Operation.create().receive(bob.peer(alice)).tag(5).buffer(Bytes.zeros(3)).context("r"));
      assertThat(bob.done("r").peer()).isSameAs(bob.peer(alice));
    }
  }

  @OnEveryProvider
  void anUnknownSenderCanBeAnswered(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.capabilities(Capability.SOURCE_ERROR))) {
      Node client = rig.node();
      Node server = rig.node();
      MemorySegment request = server.receive(1, 4, "request");
      client.send(server, 1, Bytes.random(1, 4), "s");
      Completion entry = server.failed("request", ErrorCode.EADDRNOTAVAIL);
      assertThat(entry.length()).isEqualTo(4);
      Bytes.assertSame(request, Bytes.random(1, 4));

      client.receive(2, 0, "answer");
      server.post(Operation.create().send(server.peers.insert(entry.peerAddress())).tag(2));
      client.done("answer");
    }
  }

  @OnEveryProvider
  void truncationReportsBothLengthsAndLeavesLaterTrafficWhole(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      for (int length : new int[] {100, Bytes.LARGE}) {
        for (int kept : new int[] {0, 1, length - 1}) {
          MemorySegment buffer = Bytes.zeros(length);
          bob.post(
              Operation.create().receive(Peer.ANY).tag(1).buffer(buffer, 0, kept).context("short"));
          MemorySegment next = bob.receive(1, length, "next");
          alice.send(bob, 1, Bytes.random(1, length), "s");
          alice.send(bob, 1, Bytes.random(2, length), "s");

          Completion entry = bob.failed("short", ErrorCode.ETRUNC);
          assertThat(List.of(entry.length(), entry.overflowLength()))
              .containsExactly((long) kept, (long) length - kept);
          Bytes.assertSame(buffer.asSlice(0, kept), Bytes.random(1, length).asSlice(0, kept));
          Bytes.assertSame(buffer.asSlice(kept), Bytes.zeros(length - kept));
          bob.done("next");
          Bytes.assertSame(next, Bytes.random(2, length));
          alice.done(2, "sends");
        }
      }
    }
  }

  @OnEveryProvider
  void aMultiReceiveBufferIsReleasedOnlyAfterEverySliceHasLanded(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node bob = rig.node();
      List<Node> senders = List.of(rig.node(), rig.node(), rig.node());
      MemorySegment buffer = Bytes.zeros(3 * (Bytes.LARGE + 100));
      bob.post(
          Operation.create()
              .receive(Peer.ANY)
              .tag(0)
              .ignore(-1)
              .buffer(buffer)
              .multiReceive()
              .context("buffer"));
      for (int i = 0; i < 3; i++) {
        senders.get(i).send(bob, 2L * i, Bytes.random(2L * i, Bytes.LARGE), "s");
        senders.get(i).send(bob, 2L * i + 1, Bytes.random(2L * i + 1, 100), "s");
      }

      List<Completion> entries = bob.done(7, "six slices and the release");
      assertThat(entries.getLast().has(CompletionFlag.MULTI_RECEIVE)).isTrue();
      for (Completion slice : entries.subList(0, 6)) {
        assertThat(slice.has(CompletionFlag.MULTI_RECEIVE)).isFalse();
        Bytes.assertSame(
            buffer.asSlice(slice.offset(), slice.length()),
            Bytes.random(slice.tag(), slice.tag() % 2 == 0 ? Bytes.LARGE : 100));
      }
    }
  }

  @OnEveryProvider
  void aPeekCanWaitForItsMessageAndClaimIt(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      bob.post(
          Operation.create()
              .receive(Peer.ANY)
              .tag(4)
              .peek()
              .untilMatched()
              .claim()
              .context("claim"));
      bob.assertQuiet();
      Operation second =
          Operation.create()
              .receive(Peer.ANY)
              .tag(5)
              .peek()
              .untilMatched()
              .claim()
              .context("claim");
      assertThatThrownBy(() -> bob.post(second)).hasMessageContaining("an object of its own");
      alice.send(bob, 4, Bytes.random(4, Bytes.LARGE), "s");
      assertThat(bob.done("claim").length()).isEqualTo(Bytes.LARGE);

      MemorySegment buffer = Bytes.zeros(Bytes.LARGE);
      bob.post(Operation.create().receive(Peer.ANY).tag(4).claim().buffer(buffer).context("claim"));
      bob.done("claim");
      Bytes.assertSame(buffer, Bytes.random(4, Bytes.LARGE));
      alice.done("s");
    }
  }

  @OnEveryProvider
  void aReceiveOfAnyTagTakesItsSendersOldestUnexpectedMessage(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node bob = rig.node();
      List<Node> senders = List.of(rig.node(), rig.node());
      // The first round's messages come before the first such receive, and the second's after.
      for (int round = 0; round < 2; round++) {
        for (int tag = 0; tag < 6; tag++) {
          senders.get(tag % 2).send(bob, tag, Bytes.zeros(8), "send");
          senders.get(tag % 2).done("send");
        }
        bob.holds(6);
        bob.receive(1, 8, "exact");
        bob.done("exact");

        for (int tag : new int[] {3, 0, 5, 2, 4}) {
          Peer sender = bob.peer(senders.get(tag % 2));
          bob.post(
              Operation.create()
                  .receive(sender)
                  .tag(0)
                  .ignore(-1)
                  .buffer(Bytes.zeros(8))
                  .context("any"));
          assertThat(bob.done("any").tag()).isEqualTo(tag);
        }
      }
    }
  }

  @OnEveryProvider
  void theOldestWaitingPeekThatSuitsAMessageClaimsIt(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      Node carol = rig.node();
      List<Operation> peeks =
          List.of(
              Operation.create().receive(Peer.ANY).tag(5),
              Operation.create().receive(bob.peer(carol)).tag(4),
              Operation.create().receive(bob.peer(alice)).tag(4),
              Operation.create().receive(Peer.ANY).tag(0).ignore(7),
              Operation.create().receive(Peer.ANY).tag(4),
              Operation.create().receive(bob.peer(alice)).tag(4));
      for (int place = 0; place < peeks.size(); place++) {
        bob.post(peeks.get(place).peek().untilMatched().claim().context(place));
      }

      for (int place = 2; place < peeks.size(); place++) {
        alice.send(bob, 4, Bytes.zeros(place), "send");
        assertThat(bob.done(place).length()).isEqualTo(place);
        alice.done("send");
      }
      bob.assertQuiet();
    }
  }

  @OnEveryProvider
  void aDatagramIsDroppedUnlessAReceiveIsPosted(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.endpointType(EndpointType.DATAGRAM))) {
      Node alice = rig.node();
      Node bob = rig.node();
      int most = rig.fabric.info().maxDatagramBytes();
      bob.receive(2, 0, "marker");
      alice.send(bob, 1, Bytes.random(1, most), "lost");
      alice.send(bob, 2, Bytes.zeros(0), "marker");
      bob.done("marker");

      MemorySegment buffer = bob.receive(1, most, "r");
      alice.send(bob, 1, Bytes.random(2, most), "kept");
      bob.done("r");
      Bytes.assertSame(buffer, Bytes.random(2, most));
      alice.done(3, "sends");
      assertThatThrownBy(() -> alice.send(bob, 1, Bytes.zeros(most + 1), "long"))
          .hasMessageContainingAll("4097", "4096");
    }
  }
}
