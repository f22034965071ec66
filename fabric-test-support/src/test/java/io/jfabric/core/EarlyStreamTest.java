package io.jfabric.core;

import static io.jfabric.CompletionQueue.Result.COMPLETED;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Completion;
import io.jfabric.ErrorCode;
import io.jfabric.contract.Bytes;
import io.jfabric.contract.Node;
import io.jfabric.contract.Rig;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bytes that follow a rendezvous request unasked. */
class EarlyStreamTest {
  private static final int MESSAGES = 8;

  @ParameterizedTest
  @CsvSource({"20000,false", "20000,true", "65536,false", "65536,true"})
  void overTcpPostedReceivesCompleteWithNoFurtherCallOfTheSender(int bytes, boolean onHeap)
      throws Exception {
    try (Rig rig = new Rig("tcp")) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.receive(0, 1, "first");
      bob.send(alice, 0, Bytes.zeros(1), "first");
      alice.done("first");
      bob.done("first");
      MemorySegment message =
          (onHeap ? MemorySegment.ofArray(new byte[bytes]) : Arena.ofAuto().allocate(bytes))
              .copyFrom(Bytes.random(1, bytes));
      MemorySegment one = alice.receive(1, bytes, "one");
      MemorySegment two = alice.receive(2, bytes, "two");

      bob.send(alice, 1, message, "one");
      bob.send(alice, 2, message, "two");

      assertThat(alice.queue.await(Completion.create(), Rig.PATIENCE)).isEqualTo(COMPLETED);
      assertThat(alice.queue.await(Completion.create(), Rig.PATIENCE)).isEqualTo(COMPLETED);
      Bytes.assertSame(one, message);
      Bytes.assertSame(two, message);
      bob.done(2, "sends");
    }
  }

  @Test
  void messagesArriveWholeWhereverTheLinkIsFullAndWheneverTheirReceivesArePosted() {
    for (long seed = 0; seed < 500; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      PipeProvider provider = new PipeProvider();
      provider.speculativeBytes = 50_000;
      int refusalsInTen = random.nextInt(7);
      provider.hasRoom = () -> random.nextInt(10) >= refusalsInTen;
      Rig rig = new Rig(provider, _ -> {});
      Node alice = rig.node();
      Node bob = rig.node();
      MemorySegment[] sent = new MemorySegment[MESSAGES];
      MemorySegment[] received = new MemorySegment[MESSAGES];
      for (int i = 0; i < MESSAGES; i++) {
        int bytes = random.nextInt(5_000, random.nextBoolean() ? 20_000 : 80_000);
        sent[i] = Bytes.random(random.nextLong(), bytes);
        if (random.nextInt(3) > 0) {
          int capacity = random.nextInt(4) > 0 ? bytes : random.nextInt(bytes);
          received[i] = alice.receive(i, capacity, i);
        }
        bob.send(alice, i, sent[i], i);
        for (int polls = random.nextInt(4); polls > 0; polls--) {
          (random.nextBoolean() ? alice : bob).domain.progress();
        }
      }
      for (int i = 0; i < MESSAGES; i++) {
        if (received[i] == null) {
          received[i] = alice.receive(i, (int) sent[i].byteSize(), i);
        }
      }
      for (int i = 0; i < MESSAGES; i++) {
        if (received[i].byteSize() < sent[i].byteSize()) {
          alice.failed(i, ErrorCode.ETRUNC);
        } else {
          alice.done(i);
        }
        Bytes.assertSame(received[i], sent[i].asSlice(0, received[i].byteSize()));
        bob.done(i);
      }
    }
  }
}
