package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Access;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionFlag;
import io.jfabric.CompletionLevel;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.EndpointType;
import io.jfabric.Event;
import io.jfabric.EventQueue;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Ordering;
import io.jfabric.Peer;
import io.jfabric.Setting;
import io.jfabric.core.wire.Status;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An endpoint's user: it grants regions, posts every kind of operation, and holds each completion
 * against what it posted.
 */
final class Application {
  private static final List<Integer> SIZES = List.of(64, 5000, 0, 8);
  private static final int REGION_BYTES = 5000;
  private static final int MOST_ROUNDS = 10_000;

  final Puppets puppets = new Puppets();
  final Domain domain;
  final CompletionQueue queue;
  final EventQueue events;
  final List<Event> eventsSeen = new ArrayList<>();
  final List<Posted> pending = new ArrayList<>();

  /** The first of the pending operations: a good peer's, which only that may end. */
  List<Posted> spared = List.of();

  private final Fabric fabric;
  private final GuardedMemory memory = new GuardedMemory();
  private final List<MemoryRegion> regions = new ArrayList<>();
  private final boolean datagrams;

  /** An operation's context. */
  static final class Posted {
    MemorySegment landing = MemorySegment.NULL;
    boolean repeats;
    boolean peeks;
    Boolean failed;
  }

  Application(EndpointType type, Choices choices) {
    datagrams = type == EndpointType.DATAGRAM;
    Set<Capability> capabilities = EnumSet.allOf(Capability.class);
    if (choices.yes()) {
      capabilities.remove(Capability.SOURCE_ERROR);
    }
    fabric =
        puppets.open(
            Hints.builder()
                .endpointType(type)
                .capabilities(capabilities.toArray(Capability[]::new))
                .ordering(choices.yes() ? Ordering.values() : new Ordering[0])
                .set(Setting.UNEXPECTED_BYTES, choices.yes() ? 0L : 1 << 20)
                .set(Setting.LINGER, Duration.ofMillis(1))
                .build());
    domain = fabric.openDomain();
    queue = domain.openCompletionQueue();
    events = domain.openEventQueue();
    regions.add(domain.register(memory.writable(REGION_BYTES), Access.values()));
    regions.add(
        domain.register(
            memory.constant(REGION_BYTES, GuardedMemory.PUBLISHED), Access.REMOTE_READ));
    regions.add(
        domain.register(memory.writable(64).fill(GuardedMemory.SECRET), Access.REMOTE_WRITE));
    regions.add(domain.register(memory.constant(64, GuardedMemory.SECRET)));
  }

  Endpoint.Builder endpoint() {
    return domain.endpoint().completionQueue(queue).eventQueue(events);
  }

  /** One step of either side. */
  void step(Choices choices, Endpoint endpoint, Peer peer, Puppet puppet) {
    switch (choices.below(16)) {
      case 0, 1, 2, 3 -> post(choices, endpoint, peer);
      case 4 -> puppet.full = !puppet.full;
      case 5 -> {
        puppet.slow = !puppet.slow;
        puppet.reportTransmitted();
      }
      case 6 -> {
        if (pending.size() > spared.size()) {
          endpoint.cancel(choices.of(pending.subList(spared.size(), pending.size())));
        }
      }
      case 7 -> {
        MemoryRegion region = regions.getFirst();
        if (choices.yes() && regions.size() == 4) {
          MemorySegment returned = region.segment();
          region.close();
          memory.keep(returned, GuardedMemory.SECRET);
          regions.removeFirst();
        }
      }
      default -> puppet.sayAnything(choices, keys());
    }
    settle();
  }

  List<Long> keys() {
    return regions.stream().map(MemoryRegion::key).toList();
  }

  private void post(Choices choices, Endpoint endpoint, Peer peer) {
    int bytes = datagrams ? 64 : choices.of(SIZES);
    Posted posted = new Posted();
    MemorySegment source = memory.constant(bytes, GuardedMemory.PUBLISHED);
    Operation operation = Operation.create();
    switch (choices.below(datagrams ? 5 : 10)) {
      case 0 -> operation.send(peer).buffer(source).tag(1);
      case 1 -> operation.receive(peer).buffer(land(posted, bytes)).tag(1);
      case 2 -> operation.receive(Peer.ANY).buffer(land(posted, bytes));
      case 3 -> {
        posted.repeats = true;
        operation.receive(Peer.ANY).buffer(land(posted, 5000)).multiReceive();
      }
      case 4 -> {
        posted.peeks = true;
        operation.receive(peer).tag(1).peek().discard();
      }
      case 5 ->
          operation.send(peer).buffer(source).level(choices.of(List.of(CompletionLevel.values())));
      case 6 -> operation.read(peer, 4, 0).buffer(land(posted, bytes));
      case 7 -> operation.write(peer, 4, 0).buffer(source);
      case 8 ->
          operation
              .atomic(peer, 4, 0, AtomicOperator.SUM, AtomicType.INT64)
              .buffer(source)
              .result(land(posted, bytes));
      default -> operation.write(peer, 4, 0).buffer(source).fence();
    }
    post(endpoint, operation, posted);
  }

  MemorySegment land(Posted posted, int bytes) {
    posted.landing = memory.writable(bytes);
    return posted.landing;
  }

  Posted post(Endpoint endpoint, Operation operation, Posted posted) {
    if (endpoint.tryPost(operation.context(posted))) {
      pending.add(posted);
    }
    return posted;
  }

  /** Polls until nothing moves, which must come about. */
  void settle() {
    for (int round = 0; domain.progress() + queue.poll(this::check) > 0; round++) {
      assertThat(round).as("rounds of progress").isLessThan(MOST_ROUNDS);
    }
    for (Optional<Event> event = events.read(); event.isPresent(); event = events.read()) {
      Parsing.assertClear(event.get().message());
      eventsSeen.add(event.get());
    }
  }

  private void check(Completion entry) {
    assertThat(entry.length()).isNotNegative();
    if (entry.failed()) {
      Parsing.assertClear(entry.errorMessage());
      assertThat(entry.errorMessage()).doesNotContain(Status.OK.reason(0));
    }
    if (!(entry.context() instanceof Posted posted)) {
      assertThat(entry.has(CompletionFlag.REMOTE_WRITE)).isTrue();
      return;
    }
    assertThat(posted.failed).as("an earlier completion").isNull();
    if (!entry.failed() && !posted.peeks && posted.landing.byteSize() > 0) {
      MemorySegment landed = posted.landing.asSlice(entry.offset(), entry.length());
      assertThat(GuardedMemory.holdsOnly(landed, Puppet.FILLING))
          .as("the bytes that a success reports have come")
          .isTrue();
    }
    if (!posted.repeats || entry.has(CompletionFlag.MULTI_RECEIVE)) {
      posted.failed = entry.failed();
      pending.remove(posted);
      memory.keep(posted.landing, GuardedMemory.SECRET);
    }
  }

  /** Takes back the receives that any peer could fill. Nothing else may be left. */
  void cancelReceives(Endpoint endpoint) {
    for (Posted posted : List.copyOf(pending)) {
      if (!spared.contains(posted)) {
        endpoint.cancel(posted);
      }
    }
    settle();
    assertThat(pending).as("operations that never end").containsExactlyElementsOf(spared);
  }

  /** Once the endpoints are closed, nothing may be in use. */
  void close() {
    regions.forEach(MemoryRegion::close);
    events.close();
    queue.close();
    domain.close();
    fabric.close();
    memory.assertIntact();
  }
}
