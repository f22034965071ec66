package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Access;
import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.EndpointStatistics;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.MemoryRegion;
import io.jfabric.Peer;
import io.jfabric.Setting;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * An endpoint of a real provider that takes bad input, and a good peer which it must go on serving.
 */
public final class LiveEndpoint implements AutoCloseable {
  public static final String KEY = "the job's secret";

  private static final long PATIENCE_NANOS = 20_000_000_000L;
  private static final long GOOD_TAG = 0x600d_600d_600dL;

  public final Endpoint endpoint;
  public final AddressVector vector;

  private final Fabric fabric;
  private final Domain domain;
  private final CompletionQueue queue;
  private final Endpoint good;
  private final Peer self;
  private final Peer goodPeer;
  private final GuardedMemory memory = new GuardedMemory();
  private final MemorySegment landing = memory.writable(64);
  private final MemoryRegion region;
  private final List<Object> completed = new ArrayList<>();

  public LiveEndpoint(String provider, Path shmFolder) {
    this(hints(provider, shmFolder));
  }

  public LiveEndpoint(Hints.Builder hints) {
    fabric = Fabric.open(hints.build());
    domain = fabric.openDomain();
    queue = domain.openCompletionQueue();
    vector = domain.openAddressVector();
    endpoint = domain.endpoint().addressVector(vector).completionQueue(queue).open();
    good = domain.endpoint().addressVector(vector).completionQueue(queue).open();
    self = vector.insert(endpoint.address());
    goodPeer = vector.insert(good.address());
    region = domain.register(memory.writable(64), Access.values());
    assertStillServes();
  }

  public static Hints.Builder hints(String provider, Path shmFolder) {
    return Hints.builder()
        .provider(provider)
        .capabilities(
            Capability.MESSAGE,
            Capability.TAGGED,
            Capability.RMA,
            Capability.ATOMIC,
            Capability.DIRECTED_RECEIVE)
        .set(Setting.AUTH_KEY, KEY)
        .set(Setting.TCP_INTERFACE, "127.0.0.1")
        .set(Setting.SHM_DIRECTORY, shmFolder.toString())
        .set(Setting.SHM_RING_BYTES, 32L << 10)
        .set(Setting.LINGER, Duration.ofMillis(1));
  }

  public long regionKey() {
    return region.key();
  }

  public MemorySegment landing() {
    return landing;
  }

  /** Makes progress once, and returns the work done. */
  public int poll() {
    return domain.progress()
        + queue.poll(
            entry -> {
              if (entry.failed()) {
                Parsing.assertClear(entry.errorMessage());
              }
              completed.add(entry.failed() ? entry.errorMessage() : entry.context());
            });
  }

  public void until(String what, BooleanSupplier condition) {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (poll() == 0) {
        assertThat(System.nanoTime() - startNanos)
            .as("waiting for %s, after %s", what, completed)
            .isLessThan(PATIENCE_NANOS);
        LockSupport.parkNanos(20_000);
      }
    }
  }

  /** Receives or discards whatever the bad peer has left, once its link is gone. */
  public void clear() {
    until(
        "the bad peer's state to go",
        () -> {
          if (endpoint.statistics().unexpectedMessages() > 0) {
            Object context = new Object();
            assertThat(endpoint.tryReceive(landing, Peer.ANY, context)).isTrue();
            assertThat(endpoint.tryReceiveTagged(landing, Peer.ANY, 0, -1, context)).isTrue();
            endpoint.cancel(context);
            endpoint.cancel(context);
          }
          EndpointStatistics left = endpoint.statistics();
          return left.peers() == 2
              && left.unexpectedMessages() + left.pendingTransmits() + left.pendingReceives() == 0;
        });
  }

  /** The memory that a message of the good peer's takes here while no receive is posted. */
  long bytesHeldOf(int messageBytes) {
    assertThat(good.trySend(MemorySegment.ofArray(new byte[messageBytes]), self, null)).isTrue();
    until("the message", () -> endpoint.statistics().unexpectedMessages() == 1);
    long bytes = endpoint.statistics().unexpectedBytes();
    clear();
    return bytes;
  }

  /** The good peer, and the endpoint itself, still get their messages through. */
  public void assertStillServes() {
    poll();
    completed.clear();
    assertThat(endpoint.tryReceiveTagged(landing, goodPeer, GOOD_TAG, 0, "from the peer")).isTrue();
    assertThat(endpoint.tryReceiveTagged(landing, self, GOOD_TAG, 0, "from itself")).isTrue();
    assertThat(good.trySendTagged(MemorySegment.NULL, self, GOOD_TAG, "by the peer")).isTrue();
    assertThat(endpoint.trySendTagged(MemorySegment.NULL, self, GOOD_TAG, "to itself")).isTrue();
    until(
        "good messages",
        () ->
            completed.containsAll(
                List.of("from the peer", "from itself", "by the peer", "to itself")));
    memory.assertIntact();
  }

  @Override
  public void close() {
    endpoint.close();
    good.close();
    region.close();
    vector.close();
    queue.close();
    domain.close();
    fabric.close();
  }
}
