package io.jfabric.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.EventQueue;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One endpoint with all that it needs, for tests. */
final class Station implements AutoCloseable {
  static final Hints HINTS =
      Hints.builder()
          .capabilities(Capability.MESSAGE, Capability.TAGGED, Capability.RMA, Capability.ATOMIC)
          .build();
  static final Duration PATIENCE = Duration.ofSeconds(60);

  final Fabric fabric;
  final Domain domain;
  final AddressVector peers;
  final CompletionQueue queue;
  final EventQueue events;
  final Endpoint endpoint;
  private final List<MemoryRegion> regions = new ArrayList<>();

  Station(Fabric fabric) {
    this.fabric = fabric;
    domain = fabric.openDomain();
    peers = domain.openAddressVector();
    queue = domain.openCompletionQueue();
    events = domain.openEventQueue();
    endpoint =
        domain.endpoint().addressVector(peers).completionQueue(queue).eventQueue(events).open();
  }

  static Station on(Simulation simulation, int rank) {
    return new Station(simulation.openFabric(rank, HINTS));
  }

  /** Opens the calling rank's station, and waits until every rank has one. */
  static Station join(Job job) throws InterruptedException {
    Station station = new Station(Fabric.open(HINTS));
    job.put("address", station.endpoint.address().toString());
    job.barrier();
    return station;
  }

  static MemorySegment bytes(int count) {
    return MemorySegment.ofArray(new long[Math.ceilDiv(count, 8)]).asSlice(0, count);
  }

  static MemorySegment number(long value) {
    return MemorySegment.ofArray(new long[] {value});
  }

  Peer peer(Station other) {
    return peers.insert(other.endpoint.address());
  }

  Peer peer(Job job, int rank) {
    return peers.insert(Address.parse(job.get(Math.floorMod(rank, job.size()), "address")));
  }

  long expose(MemorySegment memory) {
    regions.add(domain.register(memory, Access.REMOTE_READ, Access.REMOTE_WRITE));
    return regions.getLast().key();
  }

  void send(MemorySegment buffer, Peer to) {
    assertThat(endpoint.trySendTagged(buffer, to, 0, "send")).isTrue();
  }

  void receive(MemorySegment buffer) {
    assertThat(endpoint.tryReceiveTagged(buffer, Peer.ANY, 0, 0, "receive")).isTrue();
  }

  void post(Operation operation) {
    assertThat(endpoint.tryPost(operation)).isTrue();
  }

  /** Waits for the next entry, whether it is a success or an error. */
  Completion next() throws InterruptedException {
    Completion entry = Completion.create();
    return switch (queue.await(entry, PATIENCE)) {
      case COMPLETED -> entry;
      case ERROR_AVAILABLE -> queue.readError(entry);
      case EMPTY -> throw new AssertionError("nothing completed:\n" + endpoint.describePending());
    };
  }

  void succeed(int operations) throws InterruptedException {
    for (int i = 0; i < operations; i++) {
      assertThat(next().errorMessage()).isEmpty();
    }
  }

  /** The contexts of the entries that are there now. */
  List<Object> completed() {
    List<Object> contexts = new ArrayList<>();
    while (queue.poll(entry -> contexts.add(entry.failed() ? entry.error() : entry.context()))
        > 0) {}
    return contexts;
  }

  @Override
  public void close() {
    endpoint.close();
    regions.forEach(MemoryRegion::close);
    events.close();
    queue.close();
    peers.close();
    domain.close();
    fabric.close();
  }
}
