package io.jfabric.testkit.conformance;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.CompletionQueue;
import io.jfabric.Counted;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Peer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The lines that open, start and close endpoints, and those on their tables. */
final class ObjectCommands {
  private static final int DEFAULT_QUEUE_SIZE = 1024;

  private ObjectCommands() {}

  private record EndpointOptions(
      String name,
      boolean connected,
      boolean split,
      int queueSize,
      List<Counted> selective,
      Optional<Long> minFree,
      boolean drained,
      Optional<String> request) {}

  static Step endpoint(Line line, boolean connected) {
    EndpointOptions options =
        new EndpointOptions(
            line.word("the endpoint's name"),
            connected,
            line.has("cq", "split"),
            line.size("cqsize", 0, 0),
            Vocabulary.DIRECTIONS.all(line.list("selective")),
            line.number("minfree"),
            !line.has("drain", "no"),
            connected ? line.option("request") : Optional.empty());
    return Step.of(run -> open(run, options));
  }

  private static void open(Run run, EndpointOptions options) {
    Names names = run.names();
    String name = options.name;
    names.requireFree(name);
    Named.Request request =
        options.request.map(r -> names.find(r, Named.Request.class)).orElse(null);
    Fabric fabric = request == null ? run.openFabric() : null;
    SharedDomain shared =
        fabric != null ? run.openDomain(fabric) : requireNonNull(request).listener.domain();
    Domain domain = shared.get();
    Endpoint.Builder builder = domain.endpoint();
    AddressVector table = options.connected ? null : domain.openAddressVector();
    NamedEndpoint endpoint =
        new NamedEndpoint(name, shared, builder, opener(options.connected, request), table);
    names.declare(endpoint);
    if (fabric != null) {
      names.declare(new Named.Part(name + ".fabric", endpoint, fabric::close));
    }
    shared.join();
    names.declare(new Named.Part(name + ".domain", endpoint, () -> leaveDomain(names, endpoint)));
    if (table != null) {
      names.declare(new Named.Part(name + ".av", endpoint, table::close));
      builder.addressVector(table);
    } else {
      Named.Events events = new Named.Events(endpoint, domain.openEventQueue());
      names.declare(events);
      builder.eventQueue(events.queue);
    }
    CompletionQueue transmits = openQueue(names, endpoint, ".cq", options);
    builder
        .transmitQueue(transmits)
        .receiveQueue(options.split ? openQueue(names, endpoint, ".rxcq", options) : transmits);
    if (options.selective.contains(Counted.SEND)) {
      builder.selectiveTransmit();
    }
    if (options.selective.contains(Counted.RECEIVE)) {
      builder.selectiveReceive();
    }
    options.minFree.ifPresent(builder::minMultiReceiveBytes);
    run.unstarted().add(endpoint);
  }

  private static Function<Endpoint.Builder, Endpoint> opener(
      boolean connected, Named.@Nullable Request request) {
    if (request != null) {
      return builder -> builder.openConnected(request.request);
    }
    return connected ? Endpoint.Builder::openConnected : Endpoint.Builder::open;
  }

  private static CompletionQueue openQueue(
      Names names, NamedEndpoint endpoint, String suffix, EndpointOptions options) {
    CompletionQueue queue =
        endpoint
            .domain()
            .get()
            .openCompletionQueue(options.queueSize == 0 ? DEFAULT_QUEUE_SIZE : options.queueSize);
    names.declare(new Named.Completions(endpoint + suffix, endpoint, queue, options.drained));
    return queue;
  }

  /** While libfabric's domain would still hold something, it is for the provider to refuse. */
  private static void leaveDomain(Names names, NamedEndpoint endpoint) {
    Set<String> outside = Set.of(endpoint + ".fabric", endpoint + ".domain", endpoint + ".eq");
    if (names.resources().stream()
        .anyMatch(r -> r.owner() == endpoint && r.isOpen() && !outside.contains(r.name()))) {
      endpoint.domain().close();
    } else {
      endpoint.domain().leave();
    }
  }

  static Step start(Line line) {
    boolean fill = !line.has("av", "empty");
    return Step.of(
        run -> {
          List<NamedEndpoint> fresh =
              run.unstarted().stream().filter(NamedEndpoint::isOpen).toList();
          run.unstarted().clear();
          fresh.forEach(NamedEndpoint::enable);
          for (NamedEndpoint endpoint : fresh) {
            if (fill && endpoint.hasTable()) {
              fresh.forEach(endpoint::insert);
            }
          }
        });
  }

  static Step insert(Line line) {
    String endpoint = line.word("the endpoint");
    String peer = line.word("the peer");
    return run -> Result.of(anyEndpoint(run, endpoint).insert(anyEndpoint(run, peer)).index());
  }

  static Step remove(Line line) {
    String endpoint = line.word("the endpoint");
    String peer = line.word("the peer");
    return Step.of(run -> anyEndpoint(run, endpoint).remove(anyEndpoint(run, peer)));
  }

  static Step expectAddress(Line line) {
    String endpoint = line.word("the endpoint");
    int index = Numbers.within(line.word("the index"), 0, Integer.MAX_VALUE);
    String peer = line.word("the peer");
    return Step.of(
        run -> {
          Address expected = anyEndpoint(run, peer).address();
          Optional<Address> held =
              anyEndpoint(run, endpoint).table().lookUp(index).map(Peer::address);
          if (!held.equals(Optional.of(expected))) {
            throw Stop.failed(
                "index "
                    + index
                    + " holds "
                    + held.map(Address::toString).orElse("nothing")
                    + ", expected the address of "
                    + peer
                    + ", "
                    + expected);
          }
        });
  }

  static Step close(Line line) {
    String name = line.word("what to close");
    return Step.of(
        run -> {
          Named.Resource resource = run.names().findOpen(name, Named.Resource.class);
          // A builder holds nothing, while libfabric's endpoint holds its parts before it is
          // enabled.
          if (resource.owner() instanceof NamedEndpoint endpoint
              && endpoint.isOpen()
              && !(resource instanceof Named.Region)
              && (!(resource instanceof NamedCounter counter) || endpoint.binds(counter.counter))) {
            endpoint.enable();
          }
          resource.close();
        });
  }

  private static NamedEndpoint anyEndpoint(Run run, String name) {
    return run.names().find(name, NamedEndpoint.class);
  }
}
