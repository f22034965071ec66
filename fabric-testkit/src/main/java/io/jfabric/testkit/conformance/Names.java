package io.jfabric.testkit.conformance;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A run's one namespace, in the order of declaration. */
final class Names {
  private static final Map<Class<?>, String> KINDS =
      Map.of(
          NamedEndpoint.class,
          "an endpoint",
          NamedCounter.class,
          "a counter",
          Named.Listener.class,
          "a listener",
          Named.Owner.class,
          "an endpoint or a listener",
          Named.Request.class,
          "a connection request",
          Named.Completions.class,
          "a completion queue",
          Named.Events.class,
          "an event queue",
          Named.Region.class,
          "a region",
          Named.Context.class,
          "a context",
          Named.Buffered.class,
          "a context or a region");

  private final Map<String, Named> byName = new HashMap<>();
  private final List<Named.Resource> resources = new ArrayList<>();

  /** Call before opening anything for the name, so that nothing is left open without one. */
  void requireFree(String name) {
    if (byName.containsKey(name)) {
      throw Stop.malformed("the name '" + name + "' is already in use");
    }
  }

  void declare(Named named) {
    if (named instanceof Named.Resource resource) {
      resources.add(resource);
    }
    requireFree(named.name());
    byName.put(named.name(), named);
  }

  boolean contains(String name) {
    return byName.containsKey(name);
  }

  <T> T find(String name, Class<T> kind) {
    Named named = byName.get(name);
    if (named == null) {
      throw Stop.malformed("nothing is named '" + name + "'");
    }
    if (!kind.isInstance(named)) {
      throw Stop.malformed(
          "'" + name + "' is not " + KINDS.getOrDefault(kind, "something to close"));
    }
    return kind.cast(named);
  }

  <T extends Named.Resource> T findOpen(String name, Class<T> kind) {
    T resource = find(name, kind);
    if (!resource.isOpen()) {
      throw Stop.malformed("'" + name + "' is closed");
    }
    return resource;
  }

  /** An endpoint's name stands for its first completion queue. */
  String queueName(String name) {
    return byName.get(name) instanceof NamedEndpoint ? name + ".cq" : name;
  }

  /** Open and closed ones. */
  List<Named.Resource> resources() {
    return resources;
  }

  <T> List<T> resources(Class<T> kind) {
    return resources.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
