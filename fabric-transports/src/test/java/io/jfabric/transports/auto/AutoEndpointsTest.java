package io.jfabric.transports.auto;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.AddressVector;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Peer;
import io.jfabric.Setting;
import io.jfabric.transports.Host;
import io.jfabric.transports.Stations;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The provider as an application uses it. */
class AutoEndpointsTest {
  private final ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();

  private record Rank(AddressVector peers, CompletionQueue queue, Endpoint endpoint) {
    void send(Rank to, long value) {
      MemorySegment message = MemorySegment.ofArray(new long[] {value});
      assertThat(endpoint.trySend(message, peers.insert(to.endpoint.address()), null)).isTrue();
    }

    void receive(long[] values, int index) {
      MemorySegment slot = MemorySegment.ofArray(values).asSlice(8L * index, 8);
      assertThat(endpoint.tryReceive(slot, Peer.ANY, null)).isTrue();
    }

    void awaitOne() throws InterruptedException {
      assertThat(queue.await(Completion.create(), Duration.ofMinutes(1)))
          .isEqualTo(CompletionQueue.Result.COMPLETED);
    }

    String transportTo(Rank other) {
      return endpoint.transportTo(peers.insert(other.endpoint.address())).orElseThrow();
    }
  }

  private <T extends AutoCloseable> T keep(T object) {
    opened.push(object);
    return object;
  }

  private Domain openDomain(Hints.Builder hints) {
    return keep(keep(Fabric.open(hints.build())).openDomain());
  }

  private Rank openRank(Domain domain) {
    AddressVector peers = keep(domain.openAddressVector());
    CompletionQueue queue = keep(domain.openCompletionQueue());
    return new Rank(
        peers, queue, keep(domain.endpoint().addressVector(peers).completionQueue(queue).open()));
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @Test
  void defaultProviderMatchesInOneOrderAcrossTransports() throws InterruptedException {
    Rank hub = openRank(openDomain(Hints.builder()));
    Rank near = openRank(openDomain(Hints.builder()));
    Rank far = openRank(openDomain(Hints.builder().set(Setting.TCP_PORT, Stations.freePort())));
    long[] values = new long[6];
    IntStream.range(0, values.length).forEach(i -> hub.receive(values, i));
    for (int i = 0; i < values.length; i++) {
      Rank sender = i % 2 == 0 ? near : far;
      sender.send(hub, i + 1);
      sender.awaitOne();
      hub.awaitOne();
    }
    assertThat(values).containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(List.of(hub.transportTo(near), hub.transportTo(far))).containsExactly("shm", "tcp");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "auto"})
  void blockedWaitUsesUnderTwoPercentOfACore(String provider) throws InterruptedException {
    Rank idle = openRank(openDomain(Hints.builder().provider(provider)));
    Rank peer = openRank(openDomain(Hints.builder().provider(provider)));
    peer.send(idle, 1);
    peer.awaitOne();
    Completion entry = Completion.create();
    assertThat(idle.queue.await(entry, Duration.ofMillis(100)))
        .isEqualTo(CompletionQueue.Result.EMPTY);

    long beforeNanos = cpuNanos();
    assertThat(idle.queue.await(entry, Duration.ofSeconds(1)))
        .isEqualTo(CompletionQueue.Result.EMPTY);
    assertThat(Duration.ofNanos(cpuNanos() - beforeNanos)).isLessThan(Duration.ofMillis(20));
  }

  /** Of this thread and the library's. */
  private static long cpuNanos() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(
            thread -> thread == Thread.currentThread() || thread.getName().startsWith("jfabric"))
        .mapToLong(
            thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
        .sum();
  }

  @Test
  void allToAllOf128EndpointsFitsInAGibibyte(@TempDir Path folder) throws Exception {
    Host.require(
        Host.succeeds("mount", "-t", "tmpfs", "-o", "size=1g", "tmpfs", folder.toString()),
        "root, to mount a tmpfs");
    opened.push(() -> Host.run("umount", "--lazy", folder.toString()));
    Domain domain = openDomain(Hints.builder().set(Setting.SHM_DIRECTORY, folder.toString()));
    long descriptorsBefore = Host.descriptors();
    List<Rank> ranks = Stream.generate(() -> openRank(domain)).limit(128).toList();
    long[][] received = new long[ranks.size()][ranks.size()];
    for (int step = 0; step < ranks.size(); step++) {
      for (int i = 0; i < ranks.size(); i++) {
        ranks.get(i).receive(received[i], step);
        ranks.get(i).send(ranks.get((i + step) % ranks.size()), i);
      }
    }
    for (int i = 0; i < ranks.size(); i++) {
      for (int completions = 0; completions < 2 * ranks.size(); completions++) {
        ranks.get(i).awaitOne();
      }
      assertThat(received[i])
          .containsExactlyInAnyOrder(LongStream.range(0, ranks.size()).toArray());
    }
    // A pair that had found no room would have used TCP.
    for (Rank rank : ranks) {
      assertThat(ranks.stream().map(rank::transportTo)).containsOnly("shm", "self");
    }
    assertThat(Host.descriptors() - descriptorsBefore).isLessThanOrEqualTo(ranks.size());
  }
}
