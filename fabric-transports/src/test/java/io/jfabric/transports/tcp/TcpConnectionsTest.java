package io.jfabric.transports.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.core.spi.Link;
import io.jfabric.transports.Contact;
import io.jfabric.transports.Host;
import io.jfabric.transports.Station;
import io.jfabric.transports.Stations;
import io.jfabric.transports.Stations.Pair;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TcpConnectionsTest {
  @RegisterExtension final Stations stations = new Stations(new TcpProvider());

  private final long port = Stations.freePort();
  private final Address service = Address.parse("tcp://127.0.0.1:" + port);

  private Station openService() {
    return stations.open(Hints.builder().set(Setting.TCP_PORT, port));
  }

  @Test
  void firstContactNeedsNoPollOfThePeer() {
    Station alice = stations.open();
    Station bob = stations.open();
    Contact toBob = alice.connect(bob.address());
    alice.sleepUntil(toBob.link::isReady);
    assertThat(toBob.send(8, true)).isEqualTo(Link.Outcome.TRANSMITTED);
    alice.close();

    bob.sleepUntil(() -> !bob.accepted.isEmpty() && bob.accepted.getFirst().isDown());
    assertThat(bob.accepted.getFirst().link.peerAddress()).isEqualTo(alice.address());
    bob.accepted.getFirst().assertReceivedInOrder(1);
  }

  @Test
  void crossingConnectsMakeOneLinkThatLosesNothing() {
    SplittableRandom random = new SplittableRandom(3);
    for (int round = 0; round < 100; round++) {
      Station alice = stations.open();
      Station bob = stations.open();
      Contact toBob = alice.connect(bob.address());
      LockSupport.parkNanos(round % 2 * random.nextLong(1_000_000));
      Contact toAlice = bob.connect(alice.address());
      for (int i = 0; i < 5; i++) {
        stations.send(toBob, 8);
        stations.send(toAlice, 8);
      }
      stations.until(() -> toBob.received.size() >= 5 && toAlice.received.size() >= 5);
      toBob.assertReceivedInOrder(5);
      toAlice.assertReceivedInOrder(5);
      assertThat(alice.accepted).isEmpty();
      assertThat(bob.accepted).isEmpty();
      stations.closeAll();
    }
  }

  @Test
  void everyoneConnectingEveryoneAtOnceSettles() {
    List<Station> all = Stream.generate(stations::open).limit(24).toList();
    List<Contact> contacts = new ArrayList<>();
    for (int step = 1; step < all.size(); step++) {
      for (int i = 0; i < all.size(); i++) {
        contacts.add(all.get(i).connect(all.get((i + step) % all.size()).address()));
      }
    }
    contacts.forEach(contact -> stations.send(contact, 8));
    stations.until(() -> contacts.stream().noneMatch(contact -> contact.received.isEmpty()));
    contacts.forEach(contact -> contact.assertReceivedInOrder(1));
  }

  @Test
  void peerThatListensLateIsRetried() {
    Contact early = stations.open().connect(service);
    stations.pollFor(Duration.ofMillis(200));
    assertThat(early.isDown()).isFalse();
    assertThat(openService().address()).isEqualTo(service);
    stations.until(early.link::isReady);
  }

  @Test
  void connectFailsAtItsDeadlineAndALaterOneWorks() {
    Station client =
        stations.open(Hints.builder().set(Setting.CONNECT_TIMEOUT, Duration.ofMillis(200)));
    Contact first = client.connect(service);
    client.sleepUntil(first::isDown);
    assertThat(first.downCode).isEqualTo(ErrorCode.ECONNREFUSED);
    assertThat(first.downReason)
        .contains("127.0.0.1:" + port, "200 ms", "FABRIC_CONNECT_TIMEOUT", "FABRIC_TCP_INTERFACE");
    stations.connect(client, openService()).toAlice().assertReceivedInOrder(1);
  }

  @Test
  void refusalIsFinalForAClosedEndpointAndForOneThatOnlyConnects() {
    Hints.Builder patient = Hints.builder().set(Setting.CONNECT_TIMEOUT, Duration.ofDays(1));
    Station closed = stations.open();
    closed.close();
    Station initiator = stations.open(patient, false);
    List<Contact> refused =
        List.of(
            stations.open(patient).connect(closed.address()),
            initiator.connect(service),
            stations.open(patient).connect(initiator.address()));
    stations.until(() -> refused.stream().allMatch(Contact::isDown));
    assertThat(refused).allMatch(contact -> contact.downCode == ErrorCode.ECONNREFUSED);
  }

  @Test
  void endpointThatOnlyConnectsIsAnsweredOnItsLink() {
    Station first = stations.open(Hints.builder(), false);
    assertThat(stations.open(Hints.builder(), false).address()).isNotEqualTo(first.address());
    Pair pair = stations.connect(first, stations.open());
    stations.send(pair.toAlice(), 8);
    stations.until(() -> pair.toBob().received.size() == 1);
  }

  @Test
  void nextOwnerOfAPortIsNotTakenForTheLast() {
    Station owner = openService();
    Contact stale = stations.open().connect(Address.parse(service + "/00000000000000a1"));
    stations.until(stale::isDown);
    assertThat(stale.downCode).isEqualTo(ErrorCode.ECONNREFUSED);
    assertThat(stale.downReason).contains("another endpoint now listens");
    assertThat(owner.accepted).isEmpty();
  }

  @Test
  void restartedPeerGetsANewLinkAfterTheLastFrameOfItsFormerSelf() {
    Station client = stations.open();
    Pair former = stations.connect(openService(), client);
    stations.send(former.toBob(), 8);
    former.alice().close();

    Station restarted = openService();
    Contact again = restarted.connect(client.address());
    restarted.sleepUntil(again.link::isReady);
    again.send(8, true);
    stations.until(() -> client.accepted.size() == 2 && !client.accepted.get(1).received.isEmpty());
    former.toAlice().assertReceivedInOrder(2);
    assertThat(former.toAlice().downCode).isEqualTo(ErrorCode.ECONNRESET);
    client.accepted.get(1).assertReceivedInOrder(1);
  }

  @Test
  void restartEndsALinkThatNeverSaidGoodbye() {
    Station client = stations.open();
    Pair former = stations.connect(openService(), client);
    // To the client, this is the same address on a host that has rebooted.
    Station restarted =
        stations.open(
            Hints.builder()
                .set(Setting.TCP_PORT, Stations.freePort())
                .set(Setting.TCP_ADVERTISE, "127.0.0.1:" + port));
    stations.connect(restarted, client).toAlice().assertReceivedInOrder(1);
    assertThat(former.toAlice().downReason).contains("restarted");
  }

  @Test
  void linkThatIsClosedAndConnectedAgainStartsAfresh() {
    Pair pair = stations.pair();
    Contact last = pair.toBob();
    for (int i = 0; i < 20; i++) {
      pair.alice().disconnect(last);
      last = stations.connect(pair.alice(), pair.bob()).toBob();
    }
    assertThat(pair.bob().accepted).hasSize(21);
    pair.bob().accepted.forEach(contact -> contact.assertReceivedInOrder(1));
  }

  @Test
  void hostNameReachesAServiceButASecondNameForItIsRefused() {
    openService();
    Station client = stations.open();
    Address named = Address.parse("tcp://localhost:" + port);
    Contact first = client.connect(named);
    stations.until(first.link::isReady);
    assertThat(first.link.peerAddress()).isEqualTo(named);

    Contact second = client.connect(service);
    stations.until(second::isDown);
    assertThat(second.downReason).contains("same endpoint as " + named);
    assertThat(first.isDown()).isFalse();
  }

  @Test
  void takenPortIsRefusedByName() {
    openService();
    assertThatThrownBy(this::openService)
        .isInstanceOfSatisfying(
            FabricException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.EADDRINUSE))
        .hasMessageContainingAll("127.0.0.1:" + port, "FABRIC_TCP_PORT");
  }

  @Test
  void ipv6Works() throws IOException {
    assumeTrue(NetworkInterface.getByInetAddress(InetAddress.ofLiteral("::1")) != null, "no IPv6");
    Station six = stations.open(Hints.builder().set(Setting.TCP_INTERFACE, "::1"));
    assertThat(six.address().toString()).startsWith("tcp://[::1]:");
    stations.connect(stations.open(), six).toAlice().assertReceivedInOrder(1);
  }

  @Test
  void closeLosesNothingThoughTheSlowPeerKeepsSending() {
    Pair pair = stations.pair();
    stations.send(pair.toAlice(), 8);
    pair.toBob().flood();
    pair.alice().close();

    pair.toAlice().send(8, true);
    pair.toAlice().afterFrame = () -> pair.toAlice().send(8, true);
    stations.until(pair.toAlice()::isDown);
    pair.toAlice().assertReceivedInOrder(pair.toBob().sent);
    assertThat(pair.toAlice().downCode).isEqualTo(ErrorCode.ECONNRESET);
  }

  @Test
  void descriptorsAndThreadsReturnWhenPeersLeave() {
    stations.pair();
    stations.closeAll();
    stations.until(() -> !ioThreadRuns());
    long atStart = Host.descriptors();
    Station server = stations.open();
    long withServer = Host.descriptors();
    for (int i = 0; i < 50; i++) {
      Pair pair = stations.connect(stations.open(), server);
      if (i % 10 == 0) {
        pair.toBob().flood();
        pair.toAlice().flood();
      }
      pair.alice().close();
    }
    stations.until(() -> Host.descriptors() == withServer);

    Pair stuck = stations.connect(stations.open(), server);
    stuck.toBob().flood();
    stuck.toAlice().flood();
    stations.open().connect(service);
    stations.closeAll();
    stations.until(() -> Host.descriptors() == atStart && !ioThreadRuns());
  }

  private static boolean ioThreadRuns() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().startsWith("jfabric-tcp"));
  }
}
