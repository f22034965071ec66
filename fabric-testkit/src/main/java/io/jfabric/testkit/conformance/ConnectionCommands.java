package io.jfabric.testkit.conformance;

import io.jfabric.ConnectedEndpoint;
import io.jfabric.Event;
import io.jfabric.EventQueue;
import io.jfabric.Fabric;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** The lines on listeners, connections and their events. */
final class ConnectionCommands {
  private static final Vocabulary<Event.Kind> EVENTS =
      new Vocabulary<>(
          "event",
          Map.of(
              "connreq",
              Event.Kind.CONNECTION_REQUEST,
              "connected",
              Event.Kind.CONNECTED,
              "shutdown",
              Event.Kind.SHUTDOWN,
              "error",
              Event.Kind.ERROR));

  private ConnectionCommands() {}

  static Step parse(String verb, Line line, boolean connected) {
    if (!connected) {
      throw Stop.malformed("'" + verb + "' needs 'use connected'");
    }
    String name = line.word("a name");
    if (verb.equals("listen")) {
      return Step.of(run -> listen(run, name));
    }
    if (verb.equals("shutdown")) {
      return Step.of(run -> endpoint(run, name).shutdown());
    }
    int length = line.size("len", 0, 0);
    long seed = line.number("seed").orElse(0L);
    if (verb.equals("accept")) {
      return Step.of(run -> endpoint(run, name).accept(Patterns.of(seed, length)));
    }
    if (verb.equals("reject")) {
      return Step.of(
          run ->
              run.names()
                  .find(name, Named.Request.class)
                  .request
                  .reject(Patterns.of(seed, length)));
    }
    String listener = line.word("the listener");
    return Step.of(
        run ->
            endpoint(run, name)
                .connect(
                    run.names().find(listener, Named.Listener.class).address,
                    Patterns.of(seed, length)));
  }

  private static void listen(Run run, String name) {
    run.names().requireFree(name);
    Fabric fabric = run.openFabric();
    SharedDomain domain = run.openDomain(fabric);
    EventQueue events = domain.get().openEventQueue();
    Named.Listener listener =
        new Named.Listener(
            name, domain, domain.get().passiveEndpoint().eventQueue(events).listen());
    run.names().declare(listener);
    run.names().declare(new Named.Part(name + ".fabric", listener, fabric::close));
    run.names().declare(new Named.Events(listener, events));
  }

  /** Connecting and accepting enable an endpoint, as in {@code fi_cm}. */
  private static ConnectedEndpoint endpoint(Run run, String name) {
    return (ConnectedEndpoint) run.names().findOpen(name, NamedEndpoint.class).enable();
  }

  static Step expectEvent(Line line) {
    String ownerName = line.word("the endpoint or listener");
    String word = line.word("the kind of event");
    Event.Kind kind = EVENTS.get(word);
    String request =
        kind == Event.Kind.CONNECTION_REQUEST ? line.word("a name for the request") : null;
    Optional<String> error =
        kind == Event.Kind.ERROR ? line.option("err").map(Expected::errorName) : Optional.empty();
    Optional<Long> length = line.number("len");
    Optional<Long> seed = line.number("seed");
    return Step.of(
        run -> {
          Named.Owner owner = run.names().find(ownerName, Named.Owner.class);
          Named.Events queue = run.names().find(ownerName + ".eq", Named.Events.class);
          Pending.Happening got =
              run.pending()
                  .take(run.rounds(), queue, Pending.Happening.class, _ -> true, word + " event");
          Event event = got.event();
          if (event.kind() != kind) {
            throw Stop.failed("expected " + word + ", got " + got);
          }
          if (!concerns(event, owner)) {
            throw Stop.failed("the event is for another object than " + owner);
          }
          if (error.isPresent() && !error.get().equals(event.error().name())) {
            throw Stop.failed(
                "err is " + event.error() + ", expected " + error.get() + ", in " + got);
          }
          checkPrivateData(event.privateData(), length, seed);
          if (request != null) {
            run.names().declare(new Named.Request(request, owner, event.request()));
          }
        });
  }

  private static boolean concerns(Event event, Named.Owner owner) {
    return event.kind() == Event.Kind.CONNECTION_REQUEST
        ? owner instanceof Named.Listener named && event.request().listener() == named.listener
        : owner instanceof NamedEndpoint endpoint && event.endpoint() == endpoint.enabled();
  }

  private static void checkPrivateData(byte[] data, Optional<Long> length, Optional<Long> seed) {
    if (length.isPresent() && length.get() != data.length) {
      throw Stop.failed("the private data has " + data.length + " bytes, expected " + length.get());
    }
    if (seed.isPresent() && !Arrays.equals(data, Patterns.of(seed.get(), data.length))) {
      throw Stop.failed("the private data is not pattern " + seed.get());
    }
  }
}
