package io.jfabric.transports.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.jfabric.Completion;
import io.jfabric.CompletionHandler;
import io.jfabric.CompletionQueue;
import io.jfabric.ErrorCode;
import io.jfabric.Peer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class ShmResourcesTest {
  private static final ThreadMXBean THREADS =
      ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

  @TempDir Path folder;

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> !file.equals(folder)).toList();
    }
  }

  /** The worst case: every pair connects both ways, so no file is shared. */
  @Test
  void sixteenRanksFitIn64MibibytesOfPrivateFiles() throws Exception {
    try (ShmEndpoint initiator = new ShmEndpoint(folder)) {
      List<ShmEndpoint> others = Stream.generate(() -> new ShmEndpoint(folder)).limit(15).toList();
      for (ShmEndpoint other : others) {
        initiator.send(initiator.peer(other), 1, 1);
      }
      assertThat(16 * files().stream().mapToLong(file -> file.toFile().length()).sum())
          .isBetween(16L << 20, 64L << 20);
      for (Path file : files()) {
        if (Files.isRegularFile(file) || Files.isDirectory(file)) {
          assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
              .as("%s", file)
              .endsWith("------");
        }
      }
      others.forEach(ShmEndpoint::close);
    }
    assertThat(files()).isEmpty();
  }

  @Test
  void tooLittleRoomIsReportedWithWhatIsNeededWhatIsFreeAndTheSetting() throws IOException {
    try (ShmEndpoint self = new ShmEndpoint(folder)) {
      List<Path> before = files();
      assertThatThrownBy(() -> self.domain.allocate(1L << 47))
          .hasFieldOrPropertyWithValue("code", ErrorCode.ENOSPC)
          .hasMessageMatching(
              ".*140737488359424 bytes are needed .* and \\d+ are free.*FABRIC_SHM_DIRECTORY.*");
      assertThat(files()).isEqualTo(before);
    }
  }

  @Test
  void aFolderThatCannotBeUsedIsNamedWithTheSetting() throws IOException {
    for (Path bad :
        List.of(folder.resolve("missing"), Files.createDirectory(folder.resolve("x".repeat(90))))) {
      assertThatThrownBy(() -> new ShmEndpoint(bad))
          .hasMessageContainingAll(bad.toString(), "FABRIC_SHM_DIRECTORY");
    }
  }

  @Test
  void aPeerOfAnotherVersionIsRefused() throws Exception {
    try (ShmEndpoint self = new ShmEndpoint(folder);
        ShmEndpoint other = new ShmEndpoint(folder)) {
      Path control =
          DomainFolder.pathOf(folder, ShmAddress.of(other.endpoint.address()).domain())
              .resolve("0")
              .resolve(ControlPage.FILE);
      try (MappedFile file = MappedFile.open(control, 0)) {
        file.memory.set(JAVA_INT, 4, 99);
      }
      assertThatThrownBy(() -> self.send(self.peer(other), 1, 1))
          .hasFieldOrPropertyWithValue("code", ErrorCode.EPROTO)
          .hasMessageContaining("version 99");
    }
  }

  @Test
  void endpointsThatConnectEachOtherAtOnceLoseNothing() throws Exception {
    try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
      for (int round = 0; round < 100; round++) {
        try (ShmEndpoint left = new ShmEndpoint(folder);
            ShmEndpoint right = new ShmEndpoint(folder)) {
          CountDownLatch both = new CountDownLatch(2);
          for (Future<List<Long>> received :
              threads.invokeAll(
                  List.of(exchange(left, right, both), exchange(right, left, both)))) {
            assertThat(received.get()).containsExactly(0L, 1L, 2L);
          }
        }
      }
    }
  }

  private static Callable<List<Long>> exchange(
      ShmEndpoint self, ShmEndpoint other, CountDownLatch both) {
    Peer peer = self.peer(other);
    return () -> {
      both.countDown();
      both.await();
      List<Long> received = new ArrayList<>();
      for (long i = 0; i < 3; i++) {
        self.send(peer, 1, i);
        received.add(self.receive(peer, 1));
      }
      return received;
    };
  }

  @Test
  void aLinkThatHasBecomeIdleIsSeenInTheVeryNextPoll() throws Exception {
    try (ShmEndpoint sender = new ShmEndpoint(folder);
        ShmEndpoint receiver = new ShmEndpoint(folder)) {
      for (int messages = 1; messages <= 40; messages++) {
        sender.send(sender.peer(receiver), 1, 1);
        receiver.domain.progress();
        assertThat(receiver.endpoint.statistics().unexpectedMessages()).isEqualTo(messages);
        for (int polls = 0; polls < 200 * messages; polls++) {
          receiver.domain.progress();
        }
      }
    }
  }

  @Test
  void aBlockedWaitUsesNextToNoProcessorTime() throws Exception {
    try (ShmEndpoint self = new ShmEndpoint(folder);
        ShmEndpoint other = new ShmEndpoint(folder)) {
      other.send(other.peer(self), 1, 1);
      assertThat(self.queue.await(Completion.create(), Duration.ofMillis(300)))
          .isEqualTo(CompletionQueue.Result.EMPTY);
      long startNanos = THREADS.getCurrentThreadCpuTime();
      assertThat(self.queue.await(Completion.create(), Duration.ofSeconds(2)))
          .isEqualTo(CompletionQueue.Result.EMPTY);
      assertThat(Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - startNanos))
          .isLessThan(Duration.ofMillis(40));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 4096, 100_000})
  void messagesAllocateNothing(int bytes) {
    try (ShmEndpoint sender = new ShmEndpoint(folder);
        ShmEndpoint receiver = new ShmEndpoint(folder)) {
      Peer peer = sender.peer(receiver);
      MemorySegment buffer = Arena.ofAuto().allocate(bytes);
      CompletionHandler ignore = entry -> {};
      long leastBytes = Long.MAX_VALUE;
      // The least of several rounds, since pools fill and the JIT compiles in the first.
      for (int round = 0; round < 20 && leastBytes > 0; round++) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        for (long tag = 1_000L * round; tag < 1_000L * (round + 1); tag++) {
          boolean posted = sender.endpoint.trySendTagged(buffer, peer, tag, null);
          if (tag % 2 == 0) {
            receiver.domain.progress();
          }
          posted &= receiver.endpoint.tryReceiveTagged(buffer, Peer.ANY, tag, 0, null);
          for (int done = 0; done < 2 && posted; ) {
            done += receiver.queue.poll(ignore) + sender.queue.poll(ignore);
          }
        }
        leastBytes = Math.min(leastBytes, THREADS.getCurrentThreadAllocatedBytes() - before);
        assertThat(receiver.endpoint.statistics().messagesReceived())
            .isEqualTo(1_000L * (round + 1));
      }
      assertThat(leastBytes).isZero();
    }
  }

  @Test
  void aPeerWhoseConnectCrossedOursIsHeardBeforeItsCloseIs() throws Exception {
    try (ShmEndpoint self = new ShmEndpoint(folder);
        ShmEndpoint other = new ShmEndpoint(folder)) {
      other.send(other.peer(self), 1, 42);
      // Out of sight while we connect, as if it were still being made.
      Path offer =
          files().stream()
              .filter(file -> DomainFolder.nameOf(file).startsWith("link-"))
              .findFirst()
              .orElseThrow();
      Path hidden = Files.move(offer, offer.resolveSibling("hidden"));
      assertThat(
              self.endpoint.tryReceiveTagged(
                  MemorySegment.ofArray(new long[1]), self.peer(other), 1, 0, "r"))
          .isTrue();
      Files.move(hidden, offer);
      other.endpoint.close();
      assertThat(self.queue.await(Completion.create(), ShmEndpoint.PATIENCE))
          .isEqualTo(CompletionQueue.Result.COMPLETED);
    }
  }
}
