package io.jfabric.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Access;
import io.jfabric.Completion;
import io.jfabric.ErrorCode;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What provider {@code local} promises beyond the contract. */
class LocalCopiesTest {
  /** Far more than a ring holds, so it cannot have passed through one. */
  private static final int BYTES = 4 << 20;

  @Test
  void aLongMessageArrivesWithoutItsSendersHelp() throws Exception {
    try (Rig rig = new Rig("local")) {
      Node alice = rig.node();
      Node bob = rig.node();
      MemorySegment message = Bytes.random(1, BYTES);
      MemorySegment allocated = rig.own(alice.domain.allocate(BYTES, Access.values())).segment();
      for (MemorySegment source :
          List.of(
              MemorySegment.ofArray(new double[BYTES / Double.BYTES]).copyFrom(message),
              allocated.copyFrom(message))) {
        MemorySegment target = MemorySegment.ofArray(new int[BYTES / Integer.BYTES]);
        alice.send(bob, 1, source, "send");

        bob.endpoint
            .blocking()
            .perform(
                Operation.create().receive(Peer.ANY).tag(1).buffer(target),
                Completion.create(),
                Rig.PATIENCE);

        Bytes.assertSame(target, message);
        alice.done("send");
      }
    }
  }

  @Test
  void noWriteTouchesARegionOnceItsCloseHasReturned() throws Exception {
    try (Rig rig = new Rig("local")) {
      Node alice = rig.node();
      Node bob = rig.node();
      MemorySegment ones = Bytes.zeros(BYTES).fill((byte) 1);
      for (int round = 0; round < 20; round++) {
        MemorySegment memory = MemorySegment.ofArray(new long[BYTES / Long.BYTES]);
        MemoryRegion region = bob.domain.register(memory, Access.REMOTE_WRITE);
        Operation write = Operation.create().write(alice.peer(bob), region.key(), 0).buffer(ones);
        Future<?> writer =
            Rig.inBackground(
                () -> {
                  while (true) {
                    alice.endpoint.blocking().perform(write, Completion.create(), Rig.PATIENCE);
                  }
                });
        while ((long) JAVA_LONG.varHandle().getVolatile(memory, 0L) == 0) {
          Thread.onSpinWait();
        }

        region.close();
        memory.set(JAVA_LONG, BYTES - Long.BYTES, 0);

        assertThat(writer)
            .failsWithin(Rig.PATIENCE)
            .withThrowableThat()
            .havingCause()
            .hasFieldOrPropertyWithValue("code", ErrorCode.EACCES);
        assertThat(memory.get(JAVA_LONG, BYTES - Long.BYTES)).isZero();
      }
    }
  }
}
