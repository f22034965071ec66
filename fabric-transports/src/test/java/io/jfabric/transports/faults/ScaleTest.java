package io.jfabric.transports.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.transports.Host;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lengths past what an {@code int} holds, and endpoints by the thousand, between processes. */
class ScaleTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  @Timeout(900)
  void aHugeMessageWriteAndReadArriveWhole(String provider) throws Exception {
    long bytes = (Child.FULL_SIZE ? 2L << 30 : 8L << 20) + 1;
    try (Child server = new Child(provider, folder, "serve", bytes);
        Side side = new Side(Side.hints(provider, folder).build());
        Arena arena = Arena.ofShared()) {
      long[] keys = {server.number(), server.number()};
      Peer peer = side.peers.insert(server.address);
      MemorySegment out = patterned(arena.allocate(bytes));
      MemorySegment in = arena.allocate(bytes);

      side.perform(Operation.create().send(peer).tag(0).buffer(out));
      assertThat(side.perform(Operation.create().receive(peer).tag(0).buffer(in)).length())
          .isEqualTo(bytes);
      assertThat(in.mismatch(out)).isNegative();
      for (long key : keys) {
        side.perform(Operation.create().write(peer, key, 0).buffer(out));
        side.perform(Operation.create().read(peer, key, 0).buffer(in.fill((byte) 0)));
        assertThat(in.mismatch(out)).isNegative();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp", "auto"})
  @Timeout(900)
  void endpointsThatComeAndGoLeaveNothingBehindOnEitherSide(String provider) throws Exception {
    Host.require(Files.isDirectory(Path.of("/proc/self/fd")), "procfs");
    try (Child server = new Child(provider, folder, "serve", 100)) {
      server.number();
      server.number();
      String before = Churn.heldBy(server.process.pid(), folder);
      try (Child client =
          new Child(provider, folder, "churn", server.address, Child.FULL_SIZE ? 10_000 : 100)) {
        String start = client.answer();
        assertThat(client.answer()).isEqualTo(start);
        assertThat(client.number()).as("buffers that cannot be collected").isZero();

        for (int tries = 0;
            tries < 300 && !Churn.heldBy(server.process.pid(), folder).equals(before);
            tries++) {
          Thread.sleep(100);
        }
        assertThat(Churn.heldBy(server.process.pid(), folder)).isEqualTo(before);
      }
    }
  }

  /** The period is prime, so bytes that land a power of two away show. */
  private static MemorySegment patterned(MemorySegment memory) {
    MemorySegment period = Side.message(1, 1_000_003);
    for (long at = 0; at < memory.byteSize(); at += period.byteSize()) {
      MemorySegment.copy(
          period, 0, memory, at, Math.min(period.byteSize(), memory.byteSize() - at));
    }
    return memory;
  }
}
