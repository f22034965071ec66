package io.jfabric.core;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Access;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Completion;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Setting;
import io.jfabric.contract.Bytes;
import io.jfabric.contract.Node;
import io.jfabric.contract.Rig;
import io.jfabric.core.peer.SendCredits;
import io.jfabric.core.spi.Link;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class MalformedFramesTest {
  @Test
  void anotherVersionsFramesFailTheLinkWithAMessageThatSaysSo() {
    PipeProvider provider = new PipeProvider();
    Rig rig = new Rig(provider, _ -> {});
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    bob.send(alice, 1, Bytes.zeros(20_000), "send 1");
    rig.runUntilIdle();
    linkOf(provider, alice, bob).send(new long[] {1, 0}, 2, MemorySegment.NULL, 0, 0, true);
    Completion entry = Completion.create();
    assertThat(alice.queue.readError(entry).error()).isEqualTo(ErrorCode.EPROTO);
    assertThat(entry.errorMessage()).contains("version 1", "same jfabric release");
  }

  @Test
  void aRendezvousRequestWithoutCreditFailsTheLink() {
    PipeProvider provider = new PipeProvider();
    Rig rig = new Rig(provider, hints -> hints.set(Setting.UNEXPECTED_ANNOUNCEMENTS, 0L));
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    bob.send(alice, 1, Bytes.zeros(20_000), "send 1");
    rig.runUntilIdle();
    Header frame =
        new Header().start(FrameKind.REQUEST_TO_SEND, 0).word(0).word(0).word(1).word(8).word(0);
    for (int i = 0; i <= SendCredits.RENDEZVOUS_WINDOW; i++) {
      linkOf(provider, alice, bob)
          .send(frame.words(), frame.wordCount(), MemorySegment.NULL, 0, 0, true);
    }
    assertThat(rig.runUntilIdle()).containsExactly("send 1 EPROTO");
  }

  /** Alice's link carries nonsense to Bob, who has every kind of operation in flight. */
  @Test
  void anyFramesCostOneLinkAtMostAndWriteNothingOutsideTheirBuffers() {
    for (long seed = 0; seed < 3_000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      PipeProvider provider = new PipeProvider();
      Rig rig = new Rig(provider, _ -> {});
      Node alice = rig.node();
      Node bob = rig.nodeBeside(alice);
      Node carol = rig.nodeBeside(alice);
      Endpoint victim = bob.endpoint;
      MemorySegment memory = MemorySegment.ofArray(new byte[3 * 64]);
      MemorySegment middle = memory.asSlice(64, 64);
      long key = alice.domain.register(middle, Access.values()).key();
      bob.send(alice, 1, Bytes.zeros(20_000), "send 1");
      rig.runUntilIdle();
      assertThat(victim.tryReceiveTagged(middle, Peer.ANY, 0, 1, "bait")).isTrue();
      assertThat(victim.tryRead(middle, bob.peer(alice), key, 0, "read")).isTrue();
      assertThat(
              victim.tryPost(
                  Operation.create()
                      .atomic(bob.peer(alice), key, 0, AtomicOperator.READ, AtomicType.INT64)
                      .result(middle)))
          .isTrue();

      long[] likely = {
        0,
        1,
        8,
        64,
        65,
        -1,
        key,
        1L << 32,
        (1L << 32) + 1,
        (1L << 32) + 2,
        Long.MAX_VALUE,
        Long.MIN_VALUE
      };
      Link link = linkOf(provider, alice, bob);
      for (int frame = 0; frame < 6; frame++) {
        long[] words = random.ints(8, 0, likely.length).mapToLong(i -> likely[i]).toArray();
        words[0] =
            Header.VERSION
                | random.nextInt(FrameKind.values().length + 1) << 8
                | (long) random.nextInt(256) << 16
                | (long) random.nextInt(3) << 24
                | (long) random.nextInt(4) << 32;
        int bytes = (int) likely[random.nextInt(5)];
        link.send(
            words,
            random.nextInt(8) == 0 ? random.nextInt(1, 9) : 8,
            MemorySegment.ofArray(new byte[65]).fill((byte) 1),
            0,
            bytes,
            true);
      }
      rig.runUntilIdle();

      bob.receive(99, 8, "receive");
      carol.send(bob, 99, Bytes.zeros(8), "send 99");
      assertThat(rig.runUntilIdle()).as("seed %d", seed).contains("receive tag 99");
      middle.fill((byte) 0);
      assertThat(memory.toArray(JAVA_BYTE)).containsOnly(0);
    }
  }

  private static Link linkOf(PipeProvider provider, Node alice, Node bob) {
    return provider.nics.get(alice.endpoint.address()).links.get(bob.endpoint.address());
  }
}
