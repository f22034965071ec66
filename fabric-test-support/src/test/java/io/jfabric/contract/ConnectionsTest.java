package io.jfabric.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.ConnectedEndpoint;
import io.jfabric.Connection;
import io.jfabric.ConnectionRequest;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.EndpointType;
import io.jfabric.ErrorCode;
import io.jfabric.Event;
import io.jfabric.EventQueue;
import io.jfabric.Operation;
import io.jfabric.PassiveEndpoint;
import io.jfabric.Peer;
import io.jfabric.Setting;
import io.jfabric.SharedReceiveQueue;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

class ConnectionsTest {
  private static final byte[] NONE = {};

  /** A listener and its clients, with one event queue for each side. */
  private static final class Service {
    final Rig rig;
    final Domain serverDomain;
    final Domain clientDomain;
    final EventQueue serverEvents;
    final EventQueue clientEvents;
    final PassiveEndpoint listener;

    Service(Rig rig, int backlog) {
      this.rig = rig;
      serverDomain = rig.domain();
      clientDomain = rig.domain();
      serverEvents = rig.own(serverDomain.openEventQueue());
      clientEvents = rig.own(clientDomain.openEventQueue());
      listener =
          rig.own(
              serverDomain.passiveEndpoint().eventQueue(serverEvents).backlog(backlog).listen());
    }

    Node dial(byte[] privateData) {
      Node client =
          rig.node(clientDomain, null, builder -> builder.eventQueue(clientEvents).openConnected());
      connected(client).connect(listener.address(), privateData);
      return client;
    }

    Node accept(UnaryOperator<Endpoint.Builder> bindings) {
      ConnectionRequest request = rig.nextEvent(serverEvents).request();
      Node server =
          rig.node(
              serverDomain,
              null,
              builder -> bindings.apply(builder).eventQueue(serverEvents).openConnected(request));
      connected(server).accept(NONE);
      expect(clientEvents, Event.Kind.CONNECTED);
      assertThat(expect(serverEvents, Event.Kind.CONNECTED).endpoint()).isSameAs(server.endpoint);
      return server;
    }

    Event expect(EventQueue events, Event.Kind kind) {
      Event event = rig.nextEvent(events);
      assertThat(event.kind()).as("%s", event).isEqualTo(kind);
      return event;
    }
  }

  private static Rig rig(String provider) {
    return rig(provider, Rig.PATIENCE);
  }

  private static Rig rig(String provider, Duration connectTimeout) {
    return new Rig(
        provider,
        hints ->
            hints
                .endpointType(EndpointType.CONNECTED)
                .set(Setting.CONNECT_TIMEOUT, connectTimeout));
  }

  private static ConnectedEndpoint connected(Node node) {
    return (ConnectedEndpoint) node.endpoint;
  }

  @OnEveryProvider
  void aConnectionCanBeQueriedAndListed(String provider) throws Exception {
    try (Rig rig = rig(provider)) {
      Service service = new Service(rig, 8);
      Node client = service.dial(NONE);
      assertThat(connected(client).connection().state()).isEqualTo(Connection.State.REQUEST_SENT);
      assertThatThrownBy(() -> client.post(Operation.create().send(Peer.ANY)))
          .hasMessageContaining("CONNECTED event");
      service.accept(UnaryOperator.identity());

      assertThat(connected(client).connection().remoteAddress())
          .contains(service.listener.address());
      assertThat(service.serverDomain.connections())
          .singleElement()
          .satisfies(
              connection -> {
                assertThat(connection.state()).isEqualTo(Connection.State.ESTABLISHED);
                assertThat(connection.localAddress()).isEqualTo(service.listener.address());
                assertThat(connection.remoteAddress()).contains(client.endpoint.address());
                assertThat(connection.retries()).isZero();
              });
    }
  }

  @OnEveryProvider
  void privateDataGoesUpToItsLimitAndAFullBacklogRefuses(String provider) throws Exception {
    try (Rig rig = rig(provider)) {
      Service service = new Service(rig, 1);
      byte[] most = Bytes.random(1, 256).toArray(JAVA_BYTE);
      assertThatThrownBy(() -> service.dial(new byte[257])).hasMessageContainingAll("257", "256");
      Node first = service.dial(most);
      Event request = service.expect(service.serverEvents, Event.Kind.CONNECTION_REQUEST);
      assertThat(request.privateData()).isEqualTo(most);

      Node second = service.dial(NONE);
      assertThat(service.expect(service.clientEvents, Event.Kind.ERROR).message())
          .contains("backlog");
      assertThat(connected(second).connection().rejectReason())
          .contains(Connection.RejectReason.BACKLOG_FULL);
      request.request().reject(most);
      assertThat(service.expect(service.clientEvents, Event.Kind.ERROR).privateData())
          .isEqualTo(most);
      assertThat(connected(first).connection().rejectReason())
          .contains(Connection.RejectReason.APPLICATION);

      service.dial(NONE);
      service.accept(UnaryOperator.identity());
    }
  }

  @OnEveryProvider
  void aListenerThatNeverAnswersFailsTheConnectByName(String provider) throws Exception {
    try (Rig rig = rig(provider, Duration.ofMillis(250))) {
      Service service = new Service(rig, 8);
      Node client = service.dial(NONE);
      client.receive(1, 8, "r");
      Event event = service.clientEvents.await(Rig.PATIENCE).orElseThrow();
      assertThat(event.error()).isEqualTo(ErrorCode.ETIMEDOUT);
      assertThat(event.message()).contains(service.listener.address().toString());
      client.failed("r", ErrorCode.ECANCELED);
    }
  }

  @OnEveryProvider
  void acceptingARequestThatWasWithdrawnGivesAnErrorEvent(String provider) throws Exception {
    try (Rig rig = rig(provider)) {
      Service service = new Service(rig, 8);
      Node client = service.dial(NONE);
      ConnectionRequest request = rig.nextEvent(service.serverEvents).request();
      client.endpoint.close();
      rig.settle();
      rig.own(
              service
                  .serverDomain
                  .endpoint()
                  .eventQueue(service.serverEvents)
                  .openConnected(request))
          .accept(NONE);
      assertThat(service.expect(service.serverEvents, Event.Kind.ERROR).peerAddress())
          .isEqualTo(client.endpoint.address());
    }
  }

  @OnEveryProvider
  void aShutdownFlushesBothSidesAndLosesNothingThatWasSent(String provider) throws Exception {
    try (Rig rig = rig(provider)) {
      Service service = new Service(rig, 8);
      Node client = service.dial(NONE);
      Node server = service.accept(UnaryOperator.identity());
      client.receive(1, 8, "r");
      server.receive(1, 8, "r");
      server.send(client, 2, Bytes.zeros(Bytes.LARGE), "unmatched");
      client.send(server, 3, Bytes.random(3, 8), "last words");
      connected(client).shutdown();

      service.expect(service.serverEvents, Event.Kind.SHUTDOWN);
      client.failed("r", ErrorCode.ECANCELED);
      server.failed("r", ErrorCode.ECANCELED);
      server.failed("unmatched", ErrorCode.ECANCELED);
      client.done("last words");
      Bytes.assertSame(server.receive(3, 8, "last words"), Bytes.random(3, 8));
      server.receive(3, 8, "late");
      server.send(client, 1, Bytes.zeros(1), "late");
      server.failed("late", ErrorCode.ECANCELED);
      server.failed("late", ErrorCode.ECANCELED);
    }
  }

  @OnEveryProvider
  void crossedShutdownsEndCleanly(String provider) throws Exception {
    try (Rig rig = rig(provider)) {
      Service service = new Service(rig, 8);
      List<Node> sides = List.of(service.dial(NONE), service.accept(UnaryOperator.identity()));
      sides.forEach(side -> connected(side).shutdown());
      sides.forEach(
          side ->
              rig.until(() -> connected(side).connection().state() == Connection.State.TIME_WAIT));
      assertThat(service.serverEvents.read()).isEmpty();
      assertThat(service.clientEvents.read()).isEmpty();
    }
  }

  @OnEveryProvider
  void oneReceiveQueueServesManyConnectionsAndOutlivesThemAndTheirListener(String provider)
      throws Exception {
    try (Rig rig = rig(provider)) {
      Service service = new Service(rig, 8);
      CompletionQueue own = rig.own(service.serverDomain.openCompletionQueue());
      SharedReceiveQueue shared = rig.own(service.serverDomain.openSharedReceiveQueue(own));
      List<MemorySegment> buffers =
          Stream.generate(() -> Bytes.zeros(Bytes.LARGE)).limit(6).toList();
      buffers.forEach(buffer -> assertThat(shared.tryReceive(buffer, buffer)).isTrue());
      Map<Node, Node> servers = new LinkedHashMap<>();
      for (int i = 0; i < 5; i++) {
        servers.put(
            service.dial(NONE), service.accept(builder -> builder.sharedReceiveQueue(shared)));
      }
      service.listener.close();

      Iterator<MemorySegment> next = buffers.iterator();
      servers.forEach(
          (client, server) -> {
            MemorySegment buffer = next.next();
            MemorySegment message = Bytes.random(client.endpoint.address().hashCode(), Bytes.LARGE);
            client.post(Operation.create().send(Peer.ANY).buffer(message));
            assertThat(server.done(buffer).peerAddress()).isEqualTo(client.endpoint.address());
            Bytes.assertSame(buffer, message);
            server.endpoint.close();
            service.expect(service.clientEvents, Event.Kind.SHUTDOWN);
          });
      assertThat(shared.cancel(buffers.getLast())).isTrue();
      assertThat(own.readError(Completion.create()).error()).isEqualTo(ErrorCode.ECANCELED);
    }
  }

  @OnEveryProvider
  void closingAnEndpointInMidTransferGivesTheSharedQueueItsBufferBack(String provider)
      throws Exception {
    try (Rig rig = rig(provider)) {
      Service service = new Service(rig, 8);
      CompletionQueue own = rig.own(service.serverDomain.openCompletionQueue());
      SharedReceiveQueue shared = rig.own(service.serverDomain.openSharedReceiveQueue(own));
      Node client = service.dial(NONE);
      Node server = service.accept(builder -> builder.sharedReceiveQueue(shared));
      client.post(
          Operation.create()
              .send(Peer.ANY)
              .buffer(Bytes.zeros(Bytes.LARGE))
              .buffer(Bytes.zeros(1)));
      server.holds(1);
      assertThat(shared.tryReceive(Bytes.zeros(Bytes.LARGE + 1), "buffer")).isTrue();
      server.endpoint.close();
      assertThat(own.readError(Completion.create()).context()).isEqualTo("buffer");
    }
  }
}
