package io.jfabric.transports.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Access;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Progress;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A running job's shared-memory files are deleted, as systemd's RemoveIPC does at logout. */
@DisabledOnOs(OS.WINDOWS)
class DeletedFilesTest {
  private static final int BYTES = 100_000;

  /** Several of the watchdog's ticks. */
  private static final Duration LONG_ENOUGH_TO_NOTICE = Duration.ofMillis(800);

  @TempDir Path folder;

  private Hints hints(String provider) {
    return Side.hints(provider, folder).progress(Progress.AUTO).build();
  }

  private void delete(boolean foldersToo) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        if (foldersToo || !Files.isDirectory(path)) {
          Files.deleteIfExists(path);
        }
      }
    }
  }

  private static void assertReaches(Side side, Peer peer, long key, long seed) throws Exception {
    MemorySegment read = MemorySegment.ofArray(new byte[BYTES]);
    side.perform(Operation.create().write(peer, key, 0).buffer(Side.message(seed, BYTES)));
    side.perform(Operation.create().read(peer, key, 0).buffer(read));
    assertThat(read.mismatch(Side.message(seed, BYTES))).isNegative();
  }

  @ParameterizedTest
  @CsvSource({"shm,false", "shm,true", "auto,true"})
  void linksAndRegionsCarryOnAndADeathIsStillDetected(String provider, boolean foldersToo)
      throws Exception {
    try (Child server = new Child(provider, folder, "serve", BYTES);
        Side mapped = new Side(hints(provider));
        Side unmapped = new Side(hints(provider))) {
      server.number();
      long key = server.number();
      Peer peer = mapped.peers.insert(server.address);
      assertReaches(mapped, peer, key, 1);
      mapped.echo(peer, 8);
      unmapped.echo(unmapped.peers.insert(server.address), 8);
      mapped.post(Operation.create().receive(peer).tag(9));

      delete(foldersToo);
      assertThat(mapped.queue.await(Completion.create(), LONG_ENOUGH_TO_NOTICE))
          .isEqualTo(CompletionQueue.Result.EMPTY);
      mapped.echo(peer, BYTES);
      assertReaches(mapped, peer, key, 2);
      assertReaches(unmapped, unmapped.peers.insert(server.address), key, 3);
      assertThat(mapped.endpoint.transportTo(peer)).hasValue("shm");

      server.kill();
      Completion entry = mapped.next(Side.PATIENCE);
      assertThat(entry.error()).isEqualTo(ErrorCode.ECONNRESET);
      assertThat(entry.errorMessage()).endsWith("the peer's process has ended");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRegionThatIsAllocatedAfterwardsIsReached(boolean foldersToo) throws Exception {
    try (Side owner = new Side(hints("shm"));
        Side other = new Side(hints("shm"))) {
      Peer peer = link(other, owner);
      delete(foldersToo);
      try (MemoryRegion region = owner.domain.allocate(BYTES, Access.values())) {
        assertReaches(other, peer, region.key(), 1);
        assertThat(region.segment().mismatch(Side.message(1, BYTES))).isNegative();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void newLinksOfAutoUseTcp(boolean foldersToo) throws Exception {
    try (Side alice = new Side(hints("auto"));
        Side bob = new Side(hints("auto"))) {
      delete(foldersToo);
      assertThat(alice.endpoint.transportTo(link(alice, bob))).hasValue("tcp");
      try (Side newcomer = new Side(hints("auto"))) {
        assertThat(alice.endpoint.transportTo(link(alice, newcomer))).hasValue("tcp");
        assertThat(newcomer.endpoint.transportTo(link(newcomer, bob))).hasValue("tcp");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void newLinksAndEndpointsOfShmFailWithTheCause(boolean foldersToo) throws Exception {
    try (Side alice = new Side(hints("shm"));
        Side bob = new Side(hints("shm"))) {
      delete(foldersToo);
      assertThatThrownBy(() -> link(alice, bob))
          .hasMessageContainingAll("were deleted", "RemoveIPC");
      assertThatThrownBy(() -> alice.domain.endpoint().addressVector(alice.peers).open())
          .hasMessageContaining("were deleted");
      try (Side newcomer = new Side(hints("shm"))) {
        assertThatThrownBy(() -> link(alice, newcomer)).hasMessageContaining("were deleted");
        assertThatThrownBy(() -> link(newcomer, bob)).hasMessageContaining("were deleted");
      }
    }
  }

  @Test
  void aLinkThatThePeerHadYetToMapFailsWithTheCause() throws Exception {
    try (Side sender = new Side(hints("shm"));
        Side busy = new Side(Side.hints("shm", folder).build())) {
      Peer peer = sender.peers.insert(busy.endpoint.address());
      sender.perform(Operation.create().send(peer).tag(1));
      sender.post(Operation.create().receive(peer).tag(1));
      delete(true);
      assertThat(sender.next(Side.PATIENCE).errorMessage()).contains("never got", "were deleted");
    }
  }

  private static Peer link(Side from, Side to) throws InterruptedException {
    Peer peer = from.peers.insert(to.endpoint.address());
    from.perform(Operation.create().send(peer).tag(1));
    to.perform(Operation.create().receive(Peer.ANY).tag(1));
    return peer;
  }
}
