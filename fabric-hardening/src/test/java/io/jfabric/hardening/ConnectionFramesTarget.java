package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.ConnectedEndpoint;
import io.jfabric.ConnectionRequest;
import io.jfabric.EndpointType;
import io.jfabric.Event;
import io.jfabric.Operation;
import io.jfabric.PassiveEndpoint;
import io.jfabric.Peer;
import io.jfabric.core.connect.ConnectionMessage;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import java.util.List;

/** Any frames at a listener, or at either end of a connection, in any of its states. */
final class ConnectionFramesTarget {
  private static final Address BAD = Address.parse("puppet://bad");
  private static final Address GOOD = Address.parse("puppet://good");
  private static final int MOST_STEPS = 40;

  private final Application application;
  private final PassiveEndpoint listener;
  private final Puppets.PuppetNic nic;
  private ConnectedEndpoint endpoint;
  private Puppet bad;

  private ConnectionFramesTarget(Choices choices) {
    application = new Application(EndpointType.CONNECTED, choices);
    listener = application.domain.passiveEndpoint().eventQueue(application.events).listen();
    nic = application.puppets.nics.getFirst();
  }

  static void run(byte[] input) {
    Choices choices = new Choices(input);
    ConnectionFramesTarget target = new ConnectionFramesTarget(choices);
    target.misbehave(choices);
    target.serveGoodPeer();
  }

  private void misbehave(Choices choices) {
    if (choices.yes()) {
      endpoint = application.endpoint().openConnected();
      endpoint.connect(BAD, new byte[0]);
    }
    bad = application.puppets.nics.getLast().peer(BAD);
    for (int step = 0; step < MOST_STEPS && choices.remain(); step++) {
      step(choices);
      application.settle();
    }
    bad.leave();
    application.settle();
    if (endpoint != null) {
      assertThat(application.pending).as("operations that outlive their connection").isEmpty();
      endpoint.close();
    }
  }

  private void step(Choices choices) {
    switch (choices.below(8)) {
      case 0, 1 ->
          bad.say(message(choices.of(List.of(ConnectionMessage.values()))), choices.below(256) * 2);
      case 2 -> answer(choices);
      case 3 -> application.puppets.nowNanos += 3_000_000_000L;
      case 4 -> {
        if (has(Event.Kind.CONNECTED) && choices.yes()) {
          endpoint.shutdown();
        }
      }
      default -> {
        if (has(Event.Kind.CONNECTED)) {
          application.step(choices, endpoint, Peer.ANY, bad);
        } else {
          bad.sayAnything(choices, application.keys());
        }
      }
    }
  }

  private void answer(Choices choices) {
    if (endpoint == null && has(Event.Kind.CONNECTION_REQUEST)) {
      ConnectionRequest request = application.eventsSeen.removeFirst().request();
      if (choices.below(4) == 3) {
        request.reject(new byte[0]);
      } else {
        endpoint = application.endpoint().openConnected(request);
        endpoint.accept(new byte[0]);
      }
    }
  }

  private void serveGoodPeer() {
    application.eventsSeen.clear();
    Puppet good = nic.peer(GOOD);
    good.say(message(ConnectionMessage.REQUEST), 0);
    application.settle();
    try (ConnectedEndpoint served =
        application.endpoint().openConnected(application.eventsSeen.getLast().request())) {
      served.accept(new byte[0]);
      good.say(message(ConnectionMessage.READY_TO_USE), 0);
      good.say(new Header().start(FrameKind.EAGER, 0).word(0), 8);
      Application.Posted receive = new Application.Posted();
      application.post(
          served,
          Operation.create().receive(Peer.ANY).buffer(application.land(receive, 8)),
          receive);
      application.settle();
      assertThat(receive.failed).isFalse();
    }
    listener.close();
    application.close();
  }

  private boolean has(Event.Kind kind) {
    return application.eventsSeen.stream().anyMatch(event -> event.kind() == kind);
  }

  private static Header message(ConnectionMessage message) {
    return new Header().start(FrameKind.CONNECTION, 0).field(0, message);
  }
}
