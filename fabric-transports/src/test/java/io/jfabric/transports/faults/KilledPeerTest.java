package io.jfabric.transports.faults;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Progress;
import io.jfabric.Setting;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A peer's process is killed, and another takes its place. */
@DisabledOnOs(OS.WINDOWS)
class KilledPeerTest {
  private static final Duration NEWS_OF_A_DEATH = Duration.ofSeconds(5);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp", "auto"})
  void whatIsTiedToItFailsByNameAtEveryStageAndTheOthersCarryOn(String provider) throws Exception {
    try (Side side = new Side(Side.hints(provider, folder).build());
        Child bystander = new Child(provider, folder, "serve", 100_000)) {
      Peer other = side.peers.insert(bystander.address);
      MemorySegment late = Side.message(0, 8);
      side.post(Operation.create().receive(other).tag(9).buffer(late).context("bystander"));

      killBeforeFirstContact(side, provider);
      side.echo(other, 100_000);
      killInMidRendezvous(side, provider);
      side.echo(other, 100_000);
      killInMidStream(side, provider);
      side.echo(other, 100_000);
      killWhileIdle(side, provider);

      side.perform(Operation.create().send(other).tag(9).buffer(Side.message(9, 8)));
      assertThat(side.next(Side.PATIENCE).context()).isEqualTo("bystander");
      assertThat(late.mismatch(Side.message(9, 8))).isNegative();
      assertThat(side.endpoint.statistics().peers()).isOne();
    }
  }

  private void killBeforeFirstContact(Side side, String provider) throws Exception {
    try (Child victim = new Child(provider, folder, "serve", 8)) {
      long key = victim.number();
      victim.kill();
      Peer peer = side.peers.insert(victim.address);
      side.post(Operation.create().send(peer).tag(1).context("send"));
      side.post(Operation.create().receive(peer).tag(1).context("receive"));
      side.post(Operation.create().read(peer, key, 0).buffer(Side.message(0, 8)).context("read"));
      assertFailByName(side, victim, "send", "receive", "read");
    }
  }

  private void killWhileIdle(Side side, String provider) throws Exception {
    try (Child victim = new Child(provider, folder, "serve", 100_000)) {
      Peer peer = side.peers.insert(victim.address);
      side.echo(peer, 100_000);
      side.post(Operation.create().receive(peer).tag(1).context("receive"));
      assertThat(side.queue.await(Completion.create(), Duration.ofMillis(100)))
          .isEqualTo(CompletionQueue.Result.EMPTY);
      victim.kill();
      assertFailByName(side, victim, "receive");
      side.post(Operation.create().send(peer).tag(1).context("a later send"));
      assertFailByName(side, victim, "a later send");
    }
  }

  private void killInMidRendezvous(Side side, String provider) throws Exception {
    try (Arena arena = Arena.ofShared();
        Child victim = new Child(provider, folder, "stall-midway", side.endpoint.address())) {
      Peer peer = side.peers.insert(victim.address);
      MemorySegment inbound = arena.allocate(Roles.LARGE_BYTES);
      MemorySegment outbound = arena.allocate(Roles.LARGE_BYTES).fill((byte) 1);
      side.post(
          Operation.create().receive(peer).tag(Roles.LARGE_TAG).buffer(inbound).context("receive"));
      side.post(
          Operation.create().send(peer).tag(Roles.LARGE_TAG).buffer(outbound).context("send"));
      while (inbound.get(JAVA_BYTE, 0) == 0) {
        side.domain.progress();
      }
      victim.kill();
      assertFailByName(side, victim, "send", "receive");
    }
  }

  /** The writer spends its time copying into the link, so that is where the kill finds it. */
  private void killInMidStream(Side side, String provider) throws Exception {
    try (Child victim = new Child(provider, folder, "stream", side.endpoint.address())) {
      Peer peer = side.peers.insert(victim.address);
      MemorySegment expected = Side.message(0, 16 << 10);
      MemorySegment buffer = Side.message(0, 16 << 10);
      Completion entry;
      long number = 0;
      do {
        if (number == 300) {
          victim.process.toHandle().destroyForcibly();
        }
        side.post(Operation.create().receive(peer).tag(0).ignore(-1).buffer(buffer));
        entry = side.next(number < 300 ? Side.PATIENCE : NEWS_OF_A_DEATH);
        expected.set(JAVA_LONG_UNALIGNED, 0, number);
        expected.set(JAVA_LONG_UNALIGNED, expected.byteSize() - Long.BYTES, number++);
        assertThat(entry.failed() || buffer.mismatch(expected) < 0)
            .as("message %d", number)
            .isTrue();
      } while (!entry.failed());
      assertThat(number).isGreaterThan(300);
      assertNames(entry, victim);
    }
  }

  @Test
  void aRestartAtAFixedPortIsReachedThroughTheSamePeer() throws Exception {
    List<String> fixedPort;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      fixedPort = List.of("-D" + Setting.TCP_PORT.property() + "=" + free.getLocalPort());
    }
    try (Child victim = new Child(fixedPort, "tcp", folder, "serve", 100_000);
        Side side = new Side(Side.hints("tcp", folder).build())) {
      Peer peer = side.peers.insert(victim.address);
      side.echo(peer, 100_000);
      side.post(Operation.create().receive(peer).tag(1).context("receive"));
      victim.kill();
      try (Child successor = new Child(fixedPort, "tcp", folder, "serve", 100_000)) {
        assertThat(successor.address).isEqualTo(victim.address);
        assertFailByName(side, victim, "receive");
        side.echo(peer, 8);
        side.echo(peer, 100_000);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void itsSendsThatCompletedAsDeliveredCanStillBeReceived(String provider) throws Exception {
    try (Side side = new Side(Side.hints(provider, folder).progress(Progress.AUTO).build());
        Child victim = new Child(provider, folder, "send-delivered", side.endpoint.address())) {
      while (victim.number() < 200) {
        assertThat(victim.process.isAlive()).isTrue();
      }
      victim.kill();
      MemorySegment buffer = Side.message(0, Roles.MESSAGE_BYTES);
      Peer peer = side.peers.insert(victim.address);
      for (int number = 0; number <= 200; number++) {
        side.perform(Operation.create().receive(peer).tag(0).ignore(-1).buffer(buffer));
        assertThat(buffer.mismatch(Side.message(number, Roles.MESSAGE_BYTES))).isNegative();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aQueueOfFourShowsEachOfAThousandSuccessesAndErrorsOnce(String provider) throws Exception {
    try (Side side = new Side(Side.hints(provider, folder).build());
        CompletionQueue small = side.domain.openCompletionQueue(4);
        Endpoint endpoint =
            side.domain.endpoint().addressVector(side.peers).receiveQueue(small).open();
        Child victim = new Child(provider, folder, "serve", 8)) {
      Peer peer = side.peers.insert(victim.address);
      List<String> expected = new ArrayList<>();
      for (int tag = 0; tag < 1000; tag++) {
        int bytes = tag % 7 == 0 ? 4 : 8;
        assertThat(endpoint.tryReceiveTagged(Side.message(0, bytes), peer, tag, 0, tag)).isTrue();
        expected.add(tag + (tag >= 700 ? " ECONNRESET" : bytes < 8 ? " ETRUNC" : ""));
      }
      for (int tag = 0; tag < 700; tag++) {
        endpoint.blocking().sendTagged(Side.message(tag, 8), peer, tag);
      }
      awaitPendingReceives(side, endpoint, 300);
      victim.kill();
      awaitPendingReceives(side, endpoint, 0);

      List<String> seen = new ArrayList<>();
      small.poll(entry -> seen.add(entry.context() + (entry.failed() ? " " + entry.error() : "")));
      assertThat(seen).isEqualTo(expected);
      assertThat(small.read(Completion.create())).isEqualTo(CompletionQueue.Result.EMPTY);
    }
  }

  private static void awaitPendingReceives(Side side, Endpoint endpoint, int count)
      throws InterruptedException {
    while (endpoint.statistics().pendingReceives() > count) {
      if (side.domain.progress() == 0) {
        Thread.sleep(1);
      }
    }
  }

  private static void assertFailByName(Side side, Child victim, String... contexts)
      throws InterruptedException {
    long deadlineNanos = System.nanoTime() + NEWS_OF_A_DEATH.toNanos();
    List<Object> failed = new ArrayList<>();
    while (failed.size() < contexts.length) {
      Completion entry =
          side.next(Duration.ofNanos(Math.max(0, deadlineNanos - System.nanoTime())));
      assertNames(entry, victim);
      failed.add(entry.context());
    }
    assertThat(failed).containsExactlyInAnyOrder((Object[]) contexts);
  }

  private static void assertNames(Completion entry, Child victim) {
    assertThat(entry.failed()).as("the failure of %s", entry).isTrue();
    assertThat(entry.error()).isIn(ErrorCode.ECONNRESET, ErrorCode.ECONNREFUSED);
    assertThat(entry.peerAddress()).isEqualTo(victim.address);
    assertThat(entry.errorMessage()).contains(victim.address.toString());
  }
}
