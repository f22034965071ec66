package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.Connection;
import io.jfabric.EndpointType;
import io.jfabric.Event;
import io.jfabric.EventQueue;
import io.jfabric.PassiveEndpoint;
import io.jfabric.core.completion.CoreEvent;
import io.jfabric.core.completion.CoreEventQueue;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObject;
import io.jfabric.core.peer.Port;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A port that takes connection requests, and the backlog of those that no endpoint has yet. */
final class CorePassiveEndpoint extends DomainObject implements PassiveEndpoint {
  private final DomainParts domain;
  private final Port port;
  private final CoreEventQueue events;
  private final int backlogLimit;
  private final Set<IncomingConnection> backlog = new LinkedHashSet<>();

  private CorePassiveEndpoint(DomainParts domain, CoreEventQueue events, int backlogLimit) {
    super(domain.objects, "passive endpoint");
    events.checkOpen();
    this.events = events;
    this.backlogLimit = backlogLimit;
    this.domain = domain;
    // A NIC accepts only within a poll, and so not before this is open.
    port = domain.ports.open(this::accept, true);
  }

  @Override
  protected void opened() {
    use(events);
    events.progressSet().addPoller(port);
  }

  private LinkHandler accept(Link link) {
    return new IncomingConnection(this, link, domain.lock, domain.config.connectTimeoutNanos)
        .start();
  }

  Port port() {
    return port;
  }

  static void requireConnectedFabric(Config config) {
    EndpointType type = config.hints.endpointType();
    if (type != EndpointType.CONNECTED) {
      throw new IllegalStateException(
          "this fabric was opened for "
              + type
              + " endpoints; connections need EndpointType.CONNECTED in the hints");
    }
  }

  void onRequest(IncomingConnection request, byte[] privateData) {
    if (isClosed()) {
      request.refuse(Connection.RejectReason.NO_LISTENER);
    } else if (backlog.size() >= backlogLimit) {
      request.refuse(Connection.RejectReason.BACKLOG_FULL);
    } else {
      backlog.add(request);
      Address peer = request.remoteAddress();
      events.add(
          new CoreEvent(
              Event.Kind.CONNECTION_REQUEST,
              request,
              peer,
              privateData,
              null,
              peer + " asks to connect"));
    }
  }

  /** The request has been taken, rejected or withdrawn. */
  void forget(IncomingConnection request) {
    backlog.remove(request);
  }

  @Override
  public Address address() {
    return port.address();
  }

  @Override
  protected void release() {
    List.copyOf(backlog).forEach(request -> request.refuse(Connection.RejectReason.NO_LISTENER));
    events.progressSet().removePoller(port);
    port.release();
  }

  /** Collects a passive endpoint's bindings. */
  static final class ListenerBuilder implements PassiveEndpoint.Builder {
    private final DomainParts domain;
    private @Nullable CoreEventQueue events;
    private int backlogLimit = 128;

    ListenerBuilder(DomainParts domain) {
      this.domain = domain;
    }

    @Override
    public PassiveEndpoint.Builder eventQueue(EventQueue queue) {
      requireNonNull(queue, "events");
      events = domain.lock.call(() -> domain.objects.own(CoreEventQueue.class, queue));
      return this;
    }

    @Override
    public PassiveEndpoint.Builder backlog(int requests) {
      if (requests < 1) {
        throw new IllegalArgumentException(
            "a backlog must hold at least 1 request, not " + requests);
      }
      backlogLimit = requests;
      return this;
    }

    @Override
    public PassiveEndpoint listen() {
      requireConnectedFabric(domain.config);
      CoreEventQueue queue = events;
      if (queue == null) {
        throw new IllegalStateException(
            "a passive endpoint needs somewhere to report requests; call eventQueue() first");
      }
      return domain.objects.open(() -> new CorePassiveEndpoint(domain, queue, backlogLimit));
    }
  }
}
