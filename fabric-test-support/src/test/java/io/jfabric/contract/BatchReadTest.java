package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

class BatchReadTest {
  private static final int MESSAGES = 12;

  @OnEveryProvider
  void entriesComeOnceAndInOrderWhateverTheArrayHolds(String provider) throws Exception {
    SplittableRandom random = new SplittableRandom(3);
    try (Rig rig = new Rig(provider)) {
      Node sender = rig.node();
      Node receiver = connected(rig, sender);
      for (int round = 0; round < 60; round++) {
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < MESSAGES; i++) {
          Operation receive = Operation.create().receive(Peer.ANY).tag(i).context(i);
          int kind = random.nextInt(16);
          receive.buffer(Bytes.zeros(kind < 2 ? 4 : 8));
          if (kind == 0) {
            receive.buffer(Bytes.zeros(4));
          }
          assertThat(receiver.endpoint.tryPost(receive)).isTrue();
          expected.add(i + (kind == 1 ? " " + ErrorCode.ETRUNC : " tag " + i + " of 8"));
        }
        for (int i = 0; i < MESSAGES; i++) {
          assertThat(sender.endpoint.tryInjectTagged(Bytes.zeros(8), sender.peer(receiver), i))
              .isTrue();
        }
        assertThat(readAll(sender, receiver, random)).isEqualTo(expected);
      }
      receiver.assertQuiet();
    }
  }

  @OnEveryProvider
  void anArrayWithoutRoomLosesNothing(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node sender = rig.node();
      Node receiver = connected(rig, sender);
      receiver.receive(1, 8, "in");
      assertThat(sender.endpoint.tryInjectTagged(Bytes.zeros(8), sender.peer(receiver), 1))
          .isTrue();
      while (receiver.endpoint.statistics().pendingReceives() > 0) {
        assertThat(receiver.queue.readBatch(new Completion[0])).isZero();
      }
      assertThatThrownBy(() -> assertThat(receiver.queue.readBatch(new Completion[2])).isZero())
          .hasMessageContaining("Completion.create()");
      receiver.done("in");
    }
  }

  private static Node connected(Rig rig, Node sender) {
    Node receiver = rig.node();
    receiver.receive(0, 0, "hello");
    sender.send(receiver, 0, Bytes.zeros(0), "hello");
    receiver.done("hello");
    sender.done("hello");
    return receiver;
  }

  @SuppressWarnings("deprecation") // Both forms must give the same entries, even in turn.
  private static List<String> readAll(Node sender, Node receiver, SplittableRandom random) {
    List<String> seen = new ArrayList<>();
    long startNanos = System.nanoTime();
    while (seen.size() < MESSAGES && System.nanoTime() - startNanos < Rig.PATIENCE.toNanos()) {
      sender.domain.progress();
      Completion[] entries =
          Stream.generate(Completion::create)
              .limit(random.nextInt(1, 9))
              .toArray(Completion[]::new);
      boolean errorsToo = random.nextBoolean();
      int count = errorsToo ? receiver.queue.readBatch(entries) : receiver.queue.read(entries);
      if (!errorsToo && count == CompletionQueue.ERROR_AVAILABLE) {
        Completion error = receiver.queue.readError(entries[0]);
        seen.add(error.context() + " " + error.error());
      }
      for (int i = 0; i < count; i++) {
        Completion entry = entries[i];
        seen.add(
            entry.context()
                + (errorsToo && entry.failed()
                    ? " " + entry.error()
                    : " tag " + entry.tag() + " of " + entry.length()));
      }
    }
    return seen;
  }
}
