package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.CompletionLevel;
import io.jfabric.CompletionQueue;
import io.jfabric.ConnectedEndpoint;
import io.jfabric.ConnectionRequest;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Endpoint;
import io.jfabric.EndpointType;
import io.jfabric.EventQueue;
import io.jfabric.SharedReceiveQueue;
import io.jfabric.core.completion.CoreCompletionQueue;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.completion.CoreEventQueue;
import io.jfabric.core.domain.DomainObject;
import io.jfabric.core.peer.CoreAddressVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects an endpoint's bindings. */
final class EndpointBuilder implements Endpoint.Builder {
  static final long DEFAULT_MIN_MULTI_RECEIVE_BYTES = 64;

  private final DomainParts domain;
  final Map<Counted, CoreCounter> counters = new EnumMap<>(Counted.class);
  @Nullable CoreAddressVector vector;
  @Nullable CoreCompletionQueue transmitQueue;
  @Nullable CoreCompletionQueue receiveQueue;
  @Nullable CoreEventQueue events;
  @Nullable CoreSharedReceiveQueue sharedReceives;
  boolean selectiveTransmit;
  boolean selectiveReceive;
  boolean reconnects = true;
  @Nullable CompletionLevel level;
  long minMultiReceiveBytes = DEFAULT_MIN_MULTI_RECEIVE_BYTES;

  EndpointBuilder(DomainParts domain) {
    this.domain = domain;
  }

  /** Everything that is bound, each once. */
  List<DomainObject> bound() {
    List<DomainObject> bound = new ArrayList<>(counters.values());
    for (DomainObject object :
        Arrays.<@Nullable DomainObject>asList(
            vector, transmitQueue, receiveQueue, events, sharedReceives)) {
      if (object != null) {
        bound.add(object);
      }
    }
    return bound.stream().distinct().toList();
  }

  private <T extends DomainObject> T own(Class<T> type, Object argument, String name) {
    requireNonNull(argument, name);
    return domain.lock.call(() -> domain.objects.own(type, argument));
  }

  @Override
  public Endpoint.Builder addressVector(AddressVector peers) {
    vector = own(CoreAddressVector.class, peers, "peers");
    return this;
  }

  @Override
  public Endpoint.Builder completionQueue(CompletionQueue queue) {
    return transmitQueue(queue).receiveQueue(queue);
  }

  @Override
  public Endpoint.Builder transmitQueue(CompletionQueue queue) {
    transmitQueue = own(CoreCompletionQueue.class, queue, "queue");
    return this;
  }

  @Override
  public Endpoint.Builder receiveQueue(CompletionQueue queue) {
    receiveQueue = own(CoreCompletionQueue.class, queue, "queue");
    return this;
  }

  @Override
  public Endpoint.Builder selectiveTransmit() {
    selectiveTransmit = true;
    return this;
  }

  @Override
  public Endpoint.Builder selectiveReceive() {
    selectiveReceive = true;
    return this;
  }

  @Override
  public Endpoint.Builder counter(Counter counter, Counted... kinds) {
    CoreCounter own = own(CoreCounter.class, counter, "counter");
    if (kinds.length == 0) {
      throw new IllegalArgumentException(
          "say what " + own + " counts: pass at least 1 of " + List.of(Counted.values()));
    }
    for (Counted kind : kinds) {
      if (counters.getOrDefault(requireNonNull(kind, "kind"), own) != own) {
        throw new IllegalArgumentException(
            kind + " is counted by " + counters.get(kind) + " already, and takes 1 counter");
      }
      if (kind == Counted.REMOTE_READ || kind == Counted.REMOTE_WRITE) {
        domain.config.require(Capability.RMA_EVENT, "counting peers' accesses");
      }
    }
    Arrays.stream(kinds).forEach(kind -> counters.put(kind, own));
    return this;
  }

  @Override
  public Endpoint.Builder eventQueue(EventQueue events) {
    this.events = own(CoreEventQueue.class, events, "events");
    return this;
  }

  @Override
  public Endpoint.Builder noReconnect() {
    reconnects = false;
    return this;
  }

  @Override
  public Endpoint.Builder sharedReceiveQueue(SharedReceiveQueue receives) {
    sharedReceives = own(CoreSharedReceiveQueue.class, receives, "receives");
    return this;
  }

  @Override
  public Endpoint.Builder completionLevel(CompletionLevel level) {
    this.level = requireNonNull(level, "level");
    return this;
  }

  @Override
  public Endpoint.Builder minMultiReceiveBytes(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("minMultiReceiveBytes must be 0 or more, not " + bytes);
    }
    minMultiReceiveBytes = bytes;
    return this;
  }

  @Override
  public Endpoint open() {
    if (domain.config.hints.endpointType() == EndpointType.CONNECTED) {
      throw new IllegalStateException(
          "this fabric was opened for CONNECTED endpoints; call openConnected()");
    }
    if (vector == null) {
      throw new IllegalStateException(
          "a connectionless endpoint needs its peers; call addressVector() first");
    }
    return open(() -> new CoreEndpoint(domain, this, null));
  }

  @Override
  public ConnectedEndpoint openConnected() {
    checkConnected();
    return open(() -> new CoreConnectedEndpoint(domain, this, null));
  }

  @Override
  public ConnectedEndpoint openConnected(ConnectionRequest request) {
    checkConnected();
    if (!(requireNonNull(request, "request") instanceof IncomingConnection incoming)
        || !incoming.listener().belongsTo(domain.objects)) {
      throw new IllegalArgumentException(
          request
              + " did not come to this "
              + domain.objects
              + "; open its endpoint in the listener's domain");
    }
    return open(() -> new CoreConnectedEndpoint(domain, this, incoming.checkUnanswered()));
  }

  private void checkConnected() {
    CorePassiveEndpoint.requireConnectedFabric(domain.config);
    if (events == null) {
      throw new IllegalStateException(
          "a connected endpoint needs somewhere to report its connection; call eventQueue() first");
    }
    if (vector != null) {
      throw new IllegalStateException(
          "a connected endpoint has one peer and no use for "
              + vector
              + "; leave addressVector() out");
    }
  }

  private <T extends CoreEndpoint> T open(Supplier<T> factory) {
    return domain.objects.open(
        () -> {
          bound().forEach(DomainObject::checkOpen);
          return factory.get();
        });
  }
}
