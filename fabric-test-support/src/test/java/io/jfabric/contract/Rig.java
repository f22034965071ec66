package io.jfabric.contract;

import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Event;
import io.jfabric.EventQueue;
import io.jfabric.Fabric;
import io.jfabric.FabricProvider;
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

/**
 * Endpoints of one provider, by default each in a domain of its own, all driven from the test's
 * thread.
 */
public final class Rig implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  public final Fabric fabric;
  private final List<Domain> domains = new ArrayList<>();
  private final List<Node> nodes = new ArrayList<>();
  private final ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();

  public Rig(String provider) {
    this(provider, hints -> {});
  }

  /** Every capability but SOURCE_ERROR is on, and closing does not linger. */
  public Rig(String provider, Consumer<Hints.Builder> choices) {
    fabric = own(Fabric.open(hints(Hints.builder().provider(provider), choices)));
  }

  /** The same on a provider that is not installed. */
  public Rig(FabricProvider provider, Consumer<Hints.Builder> choices) {
    fabric = own(provider.open(hints(Hints.builder(), choices)));
  }

  private static Hints hints(Hints.Builder hints, Consumer<Hints.Builder> choices) {
    hints.set(Setting.LINGER, Duration.ZERO);
    EnumSet.complementOf(EnumSet.of(Capability.SOURCE_ERROR)).forEach(hints::capabilities);
    choices.accept(hints);
    return hints.build();
  }

  /** By name, so that one which drops out fails its tests rather than skipping them. */
  public static Stream<String> providers() {
    return Stream.of("auto", "gni-sim", "local", "shm", "tcp");
  }

  /** Closes the object with the rig, before whatever was opened earlier. */
  public <T extends AutoCloseable> T own(T object) {
    opened.push(object);
    return object;
  }

  public Domain domain() {
    Domain domain = own(fabric.openDomain());
    domains.add(domain);
    return domain;
  }

  public Node node() {
    return node(domain(), builder -> {});
  }

  public Node node(Domain domain, Consumer<Endpoint.Builder> bindings) {
    AddressVector peers = own(domain.openAddressVector());
    return node(
        domain,
        peers,
        builder -> {
          bindings.accept(builder.addressVector(peers));
          return builder.open();
        });
  }

  public Node node(
      Domain domain, AddressVector peers, Function<Endpoint.Builder, Endpoint> opener) {
    return node(domain, peers, own(domain.openCompletionQueue(1 << 20)), opener);
  }

  /** A node that shares another's domain, address vector and queue. */
  public Node nodeBeside(Node other) {
    return node(
        other.domain,
        other.peers,
        other.queue,
        builder -> builder.addressVector(other.peers).open());
  }

  private Node node(
      Domain domain,
      AddressVector peers,
      CompletionQueue queue,
      Function<Endpoint.Builder, Endpoint> opener) {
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

  public void round() {
    domains.forEach(Domain::progress);
    nodes.forEach(Node::collect);
  }

  /**
   * For a provider with no delays: runs until nothing moves, and takes every completion, as its
   * context and its tag or error.
   */
  public List<String> runUntilIdle() {
    List<String> seen = new ArrayList<>();
    for (int work = 1; work > 0; ) {
      work = domains.stream().mapToInt(Domain::progress).sum();
      for (Node node : nodes) {
        node.collect();
        work += node.unclaimed.size();
        for (Completion entry : node.unclaimed) {
          seen.add(entry.context() + " " + (entry.failed() ? entry.error() : "tag " + entry.tag()));
        }
        node.unclaimed.clear();
      }
    }
    return seen;
  }

  public void until(BooleanSupplier condition) {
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
  public void settle() {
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

  public Event nextEvent(EventQueue events) {
    List<Event> found = new ArrayList<>();
    until(() -> events.read().map(found::add).isPresent());
    return found.getFirst();
  }

  /** Starts a thread for a call that blocks. */
  public static <T> Future<T> inBackground(Callable<T> call) {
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
