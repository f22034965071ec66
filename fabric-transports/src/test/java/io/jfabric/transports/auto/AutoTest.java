package io.jfabric.transports.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.Nic;
import io.jfabric.transports.Contact;
import io.jfabric.transports.Host;
import io.jfabric.transports.Station;
import io.jfabric.transports.Stations;
import io.jfabric.transports.Stations.Pair;
import io.jfabric.transports.shm.ShmDevice;
import io.jfabric.transports.tcp.TcpDevice;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AutoTest {
  @RegisterExtension final Stations stations = new Stations(new AutoProvider());

  @TempDir Path folder;

  private static Hints.Builder keptIn(Path tcpAddress) {
    return Hints.builder().set(Setting.SHM_DIRECTORY, tcpAddress.toString());
  }

  private void assertCarriedBy(String transport, Pair pair) {
    stations.send(pair.toAlice(), 100);
    stations.send(pair.toBob(), 100);
    stations.until(
        () ->
            pair.toAlice().received.size() == pair.toBob().sent
                && pair.toBob().received.size() == pair.toAlice().sent);
    pair.toAlice().assertReceivedInOrder(pair.toBob().sent);
    pair.toBob().assertReceivedInOrder(pair.toAlice().sent);
    assertThat(pair.toAlice().link.peerAddress()).isEqualTo(pair.alice().address());
    assertThat(pair.toBob().link.peerAddress()).isEqualTo(pair.bob().address());
    assertThat(List.of(pair.toBob().link.transport(), pair.toAlice().link.transport()))
        .containsOnly(transport);
  }

  @Test
  void oneNicReachesEachPeerItsOwnWay() {
    Station hub = stations.open();
    Station otherHost = stations.open(Hints.builder().set(Setting.TCP_PORT, Stations.freePort()));
    assertCarriedBy("shm", stations.connect(hub, stations.open()));
    assertCarriedBy("shm", stations.connect(stations.open(Hints.builder(), false), hub));
    assertCarriedBy("tcp", stations.connect(hub, otherHost));
    assertCarriedBy("tcp", stations.connect(hub, stations.open(keptIn(folder))));
    assertCarriedBy("tcp", stations.connect(stations.open(keptIn(folder), false), hub));
  }

  @Test
  void unusableFolderLeavesTcp() throws IOException {
    Station without = stations.open(keptIn(Files.createFile(folder.resolve("no folder"))));
    assertCarriedBy("tcp", stations.connect(without, stations.open()));
    assertThat(without.device.allocate(1, 4096, 0)).isNull();
  }

  @Test
  void neighboursAreThoseOfOneHostAndNetworkNamespace() {
    AutoAddress own = at("10.0.0.1", "+aa+x");
    assertThat(own.isNeighbourOf(at("10.1.0.1", "+aa+y"))).isTrue();
    assertThat(own.isNeighbourOf(at("10.0.0.1", "++y"))).isTrue();
    assertThat(own.isNeighbourOf(at("10.0.0.2", "+bb+y"))).isFalse();
    assertThat(own.isNeighbourOf(at("10.0.0.1", ""))).isFalse();
    assertThat(at("10.0.0.1", "++x").isNeighbourOf(at("10.0.0.2", "++y"))).isFalse();
  }

  private static AutoAddress at(String host, String rest) {
    return AutoAddress.of(Address.parse("auto://" + host + ":7/0000000000000001" + rest));
  }

  @ParameterizedTest
  @ValueSource(strings = {"host", "host:7+aa", "host:7+aa+", "host:7+aa+junk"})
  void malformedAddressIsRefused(String tcpAddress) {
    assertThatThrownBy(() -> stations.open().connect(Address.parse("auto://" + tcpAddress)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Endpoint.address()");
  }

  @Test
  void frameToANeighbourNeedsNoPollAndOutlivesItsSender() {
    Station alice = stations.open();
    Station bob = stations.open();
    assertThat(alice.connect(bob.address()).send(8, true)).isEqualTo(Link.Outcome.TRANSMITTED);
    alice.close();
    bob.sleepUntil(() -> !bob.accepted.isEmpty() && bob.accepted.getFirst().isDown());
    bob.accepted.getFirst().assertReceivedInOrder(1);
  }

  @Test
  void closedNeighbourRefuses() {
    Station closed = stations.open();
    closed.close();
    Station station = stations.open();
    Contact contact = station.connect(closed.address());
    station.sleepUntil(contact::isDown);
    assertThat(contact.downCode).isEqualTo(ErrorCode.ECONNREFUSED);
  }

  @Test
  void reportsCountOnlyTheCoresFrames() {
    Pair pair = stations.connect(stations.open(), stations.open(keptIn(folder)));
    assertThat(pair.toBob().send(8, false)).isEqualTo(Link.Outcome.ACCEPTED);
    stations.until(() -> pair.toAlice().received.size() == 2);
    assertThat(pair.toBob().transmitted).isEqualTo(2);
  }

  @Test
  void eitherTransportWakesASleeper() throws Exception {
    Station hub = stations.open();
    for (Station peer : List.of(stations.open(), stations.open(keptIn(folder)))) {
      Pair pair = stations.connect(peer, hub);
      var sleeper =
          CompletableFuture.runAsync(
              () -> hub.sleepUntil(() -> pair.toAlice().received.size() == 21));
      for (int i = 0; i < 20; i++) {
        Thread.sleep(i % 3);
        pair.toBob().send(8, true);
      }
      sleeper.get();
    }
  }

  @Test
  void pollWithLocalPeersOnlyCallsNoSelectorAndReadsNoSocket() throws Exception {
    try (TcpDevice tcp = new TcpDevice(Hints.builder().build());
        ShmDevice shm = new ShmDevice(Hints.builder().build(), tcp.selector());
        Nic nic = new AutoNic(link -> new Contact(), true, shm, tcp)) {
      Station peer = stations.open();
      Contact contact = new Contact();
      contact.link = nic.connect(peer.address(), contact);
      stations.until(() -> nic.poll() == 0 && !peer.accepted.isEmpty());
      // A select would take this channel off the selector.
      var pipe = Pipe.open();
      try (var source = pipe.source();
          var _ = pipe.sink()) {
        source.configureBlocking(false).register(tcp.selector(), SelectionKey.OP_READ).cancel();
        long readsBefore = Host.readCalls();
        for (int i = 0; i < 10_000; i++) {
          peer.accepted.getFirst().send(8, true);
          nic.poll();
        }
        assertThat(contact.received.size()).isGreaterThan(9_000);
        assertThat(Host.readCalls() - readsBefore).isLessThan(100);
        assertThat(source.isRegistered()).isTrue();
      }
    }
  }

  /** On a small file system of the test's own. */
  @Nested
  class WhenSharedMemoryRunsOut {
    private boolean mounted;

    @BeforeEach
    void mount() throws InterruptedException {
      mounted = Host.succeeds("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder.toString());
      Host.require(mounted, "root, to mount a tmpfs");
    }

    @AfterEach
    void unmount() throws InterruptedException {
      stations.closeAll();
      if (mounted) {
        Host.run("umount", "--lazy", folder.toString());
      }
    }

    private void fill() throws IOException {
      Files.write(folder.resolve("filler"), new byte[(int) folder.toFile().getUsableSpace()]);
    }

    private void free() throws IOException {
      Files.deleteIfExists(folder.resolve("filler"));
    }

    @Test
    void linksEndpointsAndRegionsFallBack() throws IOException {
      Station alice = stations.open(keptIn(folder));
      Pair early = stations.connect(alice, stations.open(keptIn(folder)));
      Station late = stations.open(keptIn(folder));
      fill();
      assertCarriedBy("tcp", stations.connect(alice, late));
      assertCarriedBy("tcp", stations.connect(alice, stations.open(keptIn(folder))));
      assertCarriedBy("shm", early);
      assertThat(alice.device.allocate(1, 1 << 20, 0)).isNull();
    }

    @Test
    void connectsThatCrossByDifferentTransportsMakeOneLink() throws IOException {
      SplittableRandom random = new SplittableRandom(11);
      Set<String> winners = new HashSet<>();
      for (int round = 0; round < 60; round++) {
        Station alice = stations.open(keptIn(folder));
        Station bob = stations.open(keptIn(folder));
        fill();
        Contact toBob = alice.connect(bob.address());
        for (int step = random.nextInt(12); step > 0; step--) {
          (random.nextBoolean() ? alice : bob).poll();
          LockSupport.parkNanos(random.nextLong(1_000_000));
        }
        if (round % 4 != 0) {
          free();
        }
        Contact toAlice = bob.reach(alice.address());
        stations.send(toAlice, 8);
        String winner = toAlice.link.transport();
        assertCarriedBy(winner, new Pair(alice, bob, toBob, toAlice));
        assertThat(alice.accepted).isEmpty();
        assertThat(bob.accepted).isSubsetOf(toAlice);
        winners.add(winner);
        free();
        stations.closeAll();
      }
      assertThat(winners).containsOnly("shm", "tcp");
    }

    @Test
    void linkThatIsConnectedAgainMayChangeItsTransport() throws IOException {
      Station alice = stations.open(keptIn(folder));
      Station bob = stations.open(keptIn(folder));
      Pair pair = stations.connect(alice, bob);
      for (String transport : List.of("tcp", "shm", "tcp", "shm")) {
        if (transport.equals("tcp")) {
          fill();
        } else {
          free();
        }
        Pair former = pair;
        stations.send(former.toBob(), 8);
        alice.disconnect(former.toBob());
        pair = stations.connect(alice, bob);
        assertCarriedBy(transport, pair);
        former.toAlice().assertReceivedInOrder(former.toBob().sent);
        assertThat(former.toAlice().downCode).isEqualTo(ErrorCode.ECONNRESET);
      }
    }
  }
}
