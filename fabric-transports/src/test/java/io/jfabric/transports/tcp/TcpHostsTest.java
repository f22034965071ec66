package io.jfabric.transports.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Setting;
import io.jfabric.transports.Host;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two hosts, as network namespaces of the test's own that a veth pair joins. */
class TcpHostsTest {
  private static final String SUBNET = "10.77.0.0/24";

  private final String left = "jfabric-" + ProcessHandle.current().pid() + "-left";
  private final String right = "jfabric-" + ProcessHandle.current().pid() + "-right";
  private final List<String> namespaces = new ArrayList<>();
  private final List<PeerProcess> peers = new ArrayList<>();

  @BeforeEach
  void joinTwoHosts() throws InterruptedException {
    for (String host : List.of(left, right)) {
      Host.require(Host.succeeds("ip", "netns", "add", host), "root and the program ip");
      namespaces.add(host);
    }
    ip(left, "link add west type veth peer name east netns " + right);
    bringUp(left, "west", 1);
    bringUp(right, "east", 2);
  }

  private static void bringUp(String host, String device, int number) throws InterruptedException {
    ip(host, "link set " + device + " addrgenmode none");
    ip(host, "address add 10.77.0." + number + "/24 dev " + device);
    ip(host, "address add fe80::" + number + "/64 nodad dev " + device);
    ip(host, "link set " + device + " up");
  }

  private static void ip(String host, String words) throws InterruptedException {
    Host.run(("ip -n " + host + " " + words).split(" "));
  }

  @AfterEach
  void removeHosts() throws InterruptedException {
    peers.forEach(PeerProcess::close);
    for (String host : namespaces) {
      Host.run("ip", "netns", "delete", host);
    }
  }

  private PeerProcess start(String host, String where, String... arguments) throws IOException {
    Map<Setting<?>, String> settings =
        Map.of(
            Setting.TCP_INTERFACE, where,
            Setting.AUTH_KEY, "shared by both hosts",
            Setting.CONNECT_TIMEOUT, "2s",
            Setting.TCP_HOST_TIMEOUT, "2s");
    peers.add(new PeerProcess(List.of("ip", "netns", "exec", host), settings, arguments));
    return peers.getLast();
  }

  @ParameterizedTest
  @CsvSource({"idle,idle", "trickle,trickle", "flood,idle"})
  @Timeout(60)
  void vanishedHostIsFoundByBothSides(String initiator, String listener) throws Exception {
    PeerProcess server = start(right, SUBNET, listener);
    PeerProcess client = start(left, SUBNET, initiator, server.address.toString());
    assertThat(List.of(client.next(), server.next())).containsOnly("ready");
    awaitKeepAlive();

    ip(right, "link set east down");
    for (PeerProcess peer : List.of(client, server)) {
      assertThat(peer.next())
          .contains("ECONNRESET", "stopped answering", "FABRIC_TCP_HOST_TIMEOUT");
    }
  }

  /** Set-up is over once both of the listener's sockets have been seen with keep-alive on. */
  private void awaitKeepAlive() throws IOException, InterruptedException {
    ProcessBuilder list = new ProcessBuilder("ss", "-N", right, "-Htno");
    while (true) {
      try (BufferedReader sockets = list.start().inputReader(StandardCharsets.UTF_8)) {
        List<String> lines = sockets.readAllLines();
        if (lines.stream().filter(line -> line.contains("keepalive")).count() == 2) {
          return;
        }
      }
      Thread.sleep(Duration.ofMillis(20));
    }
  }

  @Test
  void pausedJvmWithAFullWindowIsNotTakenForAVanishedHost() throws Exception {
    PeerProcess server = start(right, SUBNET, "idle");
    PeerProcess client = start(left, SUBNET, "flood", server.address.toString());
    assertThat(List.of(client.next(), server.next())).containsOnly("ready");
    server.signal("STOP");
    assertThat(client.process.waitFor(Duration.ofSeconds(5))).isFalse();
    server.signal("CONT");
    assertThat(server.process.waitFor(Duration.ofMillis(300))).isFalse();
    assertThat(client.process.isAlive()).isTrue();
  }

  @Test
  void linkLocalAddressIsReachedThoughItsScopeHasAnotherNameHere() throws Exception {
    PeerProcess server = start(right, "fe80::/10", "idle");
    assertThat(server.address.toString()).startsWith("tcp://[fe80::2%east]:");
    assertThat(start(left, "fe80::1%west", "idle", server.address.toString()).next())
        .isEqualTo("ready");
  }

  @Test
  void hostThatIsNotThereFailsTheConnectWithTheAddressAndTheSetting() throws Exception {
    assertThat(start(left, "west", "idle", "tcp://10.77.0.9:7000").next())
        .contains("10.77.0.9:7000", "FABRIC_TCP_INTERFACE", "FABRIC_CONNECT_TIMEOUT");
  }
}
