package io.jfabric.contract;

import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Event;
import io.jfabric.EventQueue;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Setting;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Endpoints of one provider, each in a domain of its own, all driven from the test's thread. */
final class Rig implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  final Fabric fabric;
  private final List<Domain> domains = new ArrayList<>();
  private final List<Node> nodes = new ArrayList<>();
  private final ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();

  Rig(String provider) {
    this(provider, hints -> {});
  }

  /** Every capability but SOURCE_ERROR is on, and closing does not linger. */
  Rig(String provider, Consumer<Hints.Builder> choices) {
    Hints.Builder hints = Hints.builder().provider(provider).set(Setting.LINGER, Duration.ZERO);
    EnumSet.complementOf(EnumSet.of(Capability.SOURCE_ERROR)).forEach(hints::capabilities);
    choices.accept(hints);
    fabric = own(Fabric.open(hints.build()));
  }

  /** By name, so that one which drops out fails its tests rather than skipping them. */
  static Stream<String> providers() {
    return Stream.of("auto", "gni-sim", "shm", "tcp");
  }

  /** Closes the object with the rig, before whatever was opened earlier. */
  <T extends AutoCloseable> T own(T object) {
    opened.push(object);
    return object;
  }

  Domain domain() {
    Domain domain = own(fabric.openDomain());
    domains.add(domain);
    return domain;
  }

  Node node() {
    return node(domain(), builder -> {});
  }

  Node node(Domain domain, Consumer<Endpoint.Builder> bindings) {
    AddressVector peers = own(domain.openAddressVector());
    return node(
        domain,
        peers,
        builder -> {
          bindings.accept(builder.addressVector(peers));
          return builder.open();
        });
  }

  Node node(Domain domain, AddressVector peers, Function<Endpoint.Builder, Endpoint> opener) {
    CompletionQueue queue = own(domain.openCompletionQueue(1 << 20));
    Node node =
        new Node(
            this,
            domain,
            peers,
            queue,
            own(opener.apply(domain.endpoint().completionQueue(queue))));
    nodes.add(node);
    return node;
  }

  void round() {
    domains.forEach(Domain::progress);
    nodes.forEach(Node::collect);
  }

  void until(BooleanSupplier condition) {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
        throw new AssertionError(
            "it never happened:\n"
                + nodes.stream().limit(4).map(Node::toString).collect(Collectors.joining("\n")));
      }
      round();
    }
  }

  /** Runs long enough for anything that can happen to happen, by the provider's own clock. */
  void settle() {
    for (int turn = 0; turn < 5; turn++) {
      for (Domain domain : domains.subList(0, Math.min(4, domains.size()))) {
        try {
          domain.progressSet().await(() -> false, Duration.ofMillis(2));
        } catch (InterruptedException e) {
          throw new AssertionError(e);
        }
      }
      round();
    }
  }

  Event nextEvent(EventQueue events) {
    List<Event> found = new ArrayList<>();
    until(() -> events.read().map(found::add).isPresent());
    return found.getFirst();
  }

  /** Starts a thread for a call that blocks. */
  static <T> Future<T> inBackground(Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }

  @Override
  public void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }
}
