package io.jfabric.transports.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.transports.Contact;
import io.jfabric.transports.Station;
import io.jfabric.transports.Stations;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TcpProcessesTest {
  @RegisterExtension final Stations stations = new Stations(new TcpProvider());

  @Test
  void pausedPeerFailsNothingAndAKilledOneIsReported() throws Exception {
    Station station =
        stations.open(Hints.builder().set(Setting.CONNECT_TIMEOUT, Duration.ofMillis(200)));
    try (PeerProcess peer = new PeerProcess(List.of(), Map.of(), "echo")) {
      peer.signal("STOP");
      Contact contact = station.connect(peer.address);
      stations.pollFor(Duration.ofMillis(1200));
      assertThat(contact.isDown()).isFalse();

      peer.signal("CONT");
      station.sleepUntil(contact.link::isReady);
      assertThat(peer.next()).isEqualTo("ready");
      contact.send(8, true);
      station.sleepUntil(() -> !contact.received.isEmpty());

      peer.process.destroyForcibly();
      station.sleepUntil(contact::isDown);
      assertThat(contact.downCode).isEqualTo(ErrorCode.ECONNRESET);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flood-and-exit", "flood-and-close-in-a-hook"})
  void transmittedFramesOutliveASenderThatExits(String role) throws Exception {
    Station station = stations.open();
    try (PeerProcess peer =
        new PeerProcess(
            List.of(), Map.of(Setting.LINGER, "1m"), role, station.address().toString())) {
      assertThat(peer.next()).isEqualTo("ready");
      long transmitted = Long.parseLong(peer.next());
      assertThat(peer.process.waitFor(Duration.ofMillis(500))).isFalse();

      station.sleepUntil(() -> !station.accepted.isEmpty());
      Contact contact = station.accepted.getFirst();
      contact.afterFrame = () -> contact.send(8, true);
      station.sleepUntil(contact::isDown);
      contact.assertReceivedInOrder(transmitted);
      assertThat(peer.process.waitFor()).isZero();
    }
  }

  @Test
  void exitWaitsNoLongerThanTheLingerTime() throws Exception {
    String deaf = stations.open().address().toString();
    try (PeerProcess peer =
        new PeerProcess(List.of(), Map.of(Setting.LINGER, "100ms"), "flood-and-exit", deaf)) {
      assertThat(peer.process.waitFor(Duration.ofSeconds(30))).isTrue();
      assertThat(peer.process.inputReader(StandardCharsets.UTF_8).lines())
          .anyMatch(line -> line.contains(deaf) && line.contains("FABRIC_LINGER"));
    }
  }
}
