package io.jfabric.testkit.conformance;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Endpoint;
import io.jfabric.Peer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An endpoint, which stays a builder until it is started, so that counters can still be bound. */
final class NamedEndpoint extends Named.Owner {
  private final Endpoint.Builder builder;
  private final Function<Endpoint.Builder, Endpoint> opener;
  private final @Nullable AddressVector table;
  private final Map<Named.Owner, Peer> peers = new HashMap<>();
  private final List<Counter> counters = new ArrayList<>();
  private @Nullable Endpoint endpoint;
  private @Nullable Address address;

  /** A connected endpoint has no table. */
  NamedEndpoint(
      String name,
      SharedDomain domain,
      Endpoint.Builder builder,
      Function<Endpoint.Builder, Endpoint> opener,
      @Nullable AddressVector table) {
    super(name, domain);
    this.builder = builder;
    this.opener = opener;
    this.table = table;
  }

  void bind(Counter counter, List<Counted> kinds) {
    if (endpoint != null) {
      throw new IllegalStateException(this + " is enabled; bind its counters before 'start'");
    }
    builder.counter(counter, kinds.toArray(Counted[]::new));
    counters.add(counter);
  }

  boolean binds(Counter counter) {
    return counters.contains(counter);
  }

  /** Stands for {@code fi_enable}, which may be called again. */
  Endpoint enable() {
    if (endpoint == null) {
      endpoint = opener.apply(builder);
      address = endpoint.address();
    }
    return endpoint;
  }

  Endpoint enabled() {
    if (endpoint == null) {
      throw new IllegalStateException(this + " is not enabled; put 'start' before this line");
    }
    return endpoint;
  }

  /** Stays known after the endpoint has closed. */
  Address address() {
    if (address == null) {
      throw Stop.malformed("'" + this + "' has no address before 'start'");
    }
    return address;
  }

  boolean hasTable() {
    return table != null;
  }

  AddressVector table() {
    if (table == null) {
      throw Stop.malformed("'" + this + "' is a connected endpoint, which has no table");
    }
    return table;
  }

  Peer insert(NamedEndpoint other) {
    Peer peer = table().insert(other.address());
    peers.put(other, peer);
    return peer;
  }

  void remove(NamedEndpoint other) {
    table().remove(peer(other));
    peers.remove(other);
  }

  Optional<Peer> findPeer(Named.Owner other) {
    return Optional.ofNullable(peers.get(other));
  }

  /** How an operation names the other endpoint. */
  Peer peer(Named.Owner other) {
    if (table == null) {
      return Peer.ANY;
    }
    return findPeer(other)
        .orElseThrow(() -> Stop.malformed("'" + other + "' is not in the table of '" + this + "'"));
  }

  @Override
  void release() {
    if (endpoint != null) {
      endpoint.close();
    }
  }
}
