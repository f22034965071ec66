package io.jfabric.core;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Access;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Completion;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Setting;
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
    Pipes pipes = new Pipes(provider, Hints.builder());
    pipes.send(1, 0, 1, 20_000);
    pipes.run();
    linkOf(provider, pipes).send(new long[] {1, 0}, 2, MemorySegment.NULL, 0, 0, true);
    Completion entry = Completion.create();
    assertThat(pipes.queue.readError(entry).error()).isEqualTo(ErrorCode.EPROTO);
    assertThat(entry.errorMessage()).contains("version 1", "same jfabric release");
  }

  @Test
  void aRendezvousRequestWithoutCreditFailsTheLink() {
    PipeProvider provider = new PipeProvider();
    Pipes pipes = new Pipes(provider, Hints.builder().set(Setting.UNEXPECTED_ANNOUNCEMENTS, 0L));
    pipes.send(1, 0, 1, 20_000);
    pipes.run();
    Header frame =
        new Header().start(FrameKind.REQUEST_TO_SEND, 0).word(0).word(0).word(1).word(8).word(0);
    for (int i = 0; i <= SendCredits.RENDEZVOUS_WINDOW; i++) {
      linkOf(provider, pipes)
          .send(frame.words(), frame.wordCount(), MemorySegment.NULL, 0, 0, true);
    }
    assertThat(pipes.run()).containsExactly("send 1 EPROTO");
  }

  /**
   * Endpoint 0's link carries nonsense to endpoint 1, which has every kind of operation in flight.
   */
  @Test
  void anyFramesCostOneLinkAtMostAndWriteNothingOutsideTheirBuffers() {
    for (long seed = 0; seed < 3_000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      PipeProvider provider = new PipeProvider();
      Pipes pipes = new Pipes(provider, Hints.builder());
      Endpoint victim = pipes.endpoints.get(1);
      MemorySegment memory = MemorySegment.ofArray(new byte[3 * 64]);
      MemorySegment middle = memory.asSlice(64, 64);
      long key = pipes.domain.register(middle, Access.values()).key();
      pipes.send(1, 0, 1, 20_000);
      pipes.run();
      assertThat(victim.tryReceiveTagged(middle, Peer.ANY, 0, 1, "bait")).isTrue();
      assertThat(victim.tryRead(middle, pipes.peers.getFirst(), key, 0, "read")).isTrue();
      assertThat(
              victim.tryPost(
                  Operation.create()
                      .atomic(pipes.peers.getFirst(), key, 0, AtomicOperator.READ, AtomicType.INT64)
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
      Link link = linkOf(provider, pipes);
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
      pipes.run();

      pipes.receive(1, 99, 0, 8);
      pipes.send(2, 1, 99, 8);
      assertThat(pipes.run()).as("seed %d", seed).contains("receive tag 99");
      middle.fill((byte) 0);
      assertThat(memory.toArray(JAVA_BYTE)).containsOnly(0);
    }
  }

  private static Link linkOf(PipeProvider provider, Pipes pipes) {
    return provider
        .nics
        .get(pipes.peers.getFirst().address())
        .links
        .get(pipes.peers.get(1).address());
  }
}
