package io.jfabric.transports.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Setting;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Works on made-up interfaces, and opens no socket. */
class TcpSettingsTest {
  private static final List<HostAddress> HOST =
      List.of(
          address("lo", false, "127.0.0.1"),
          address("docker0", false, "172.17.0.1"),
          address("corp", true, "10.8.0.6"),
          address("eth0", false, "fe80::1"),
          address("eth0", false, "2001:db8::5"),
          address("eth0", false, "198.51.100.5"),
          address("ib0", false, "10.1.2.3"));

  private static HostAddress address(String name, boolean pointToPoint, String literal) {
    return new HostAddress(name, true, pointToPoint, InetAddress.ofLiteral(literal));
  }

  private static Job job(int ranks, int localRanks, String key) {
    Map<String, Object> answers =
        Map.of(
            "size", ranks,
            "localRanks", IntStream.range(0, localRanks).boxed().toList(),
            "authKey", Optional.ofNullable(key));
    return (Job)
        Proxy.newProxyInstance(
            Job.class.getClassLoader(),
            new Class<?>[] {Job.class},
            (job, method, arguments) -> answers.get(method.getName()));
  }

  private static TcpSettings settings(Hints.Builder hints) {
    return TcpSettings.of(hints.build(), job(1, 1, null), () -> HOST);
  }

  private static String host(Job job, List<HostAddress> addresses) {
    return TcpSettings.of(Hints.builder().build(), job, () -> addresses).advertisedHost();
  }

  @Test
  void loopbackUnlessTheJobSpansHosts() {
    assertThat(host(job(4, 4, "key"), HOST)).isEqualTo("127.0.0.1");
    assertThat(host(job(4, 2, "key"), HOST)).isEqualTo("198.51.100.5");
  }

  @Test
  void interfaceThatIsDownIsTakenOnlyForWantOfAnother() {
    HostAddress down = new HostAddress("ib1", false, false, InetAddress.ofLiteral("10.5.5.5"));
    List<HostAddress> both = List.of(down, HOST.getLast());
    assertThat(HostAddress.best(both)).isEqualTo(HOST.getLast().address());
    assertThat(HostAddress.named("ib1,ib0", both)).isEqualTo(HOST.getLast().address());
    assertThat(HostAddress.named("ib1", both)).isEqualTo(down.address());
  }

  @Test
  void tunnelsAndBridgesRankLast() {
    Job spanning = job(2, 1, "key");
    assertThat(host(spanning, HOST.subList(0, 5))).isEqualTo("2001:db8::5");
    assertThat(host(spanning, HOST.subList(0, 4))).isEqualTo("fe80::1");
    assertThat(host(spanning, HOST.subList(0, 3))).isEqualTo("172.17.0.1");
    assertThatThrownBy(() -> host(spanning, HOST.subList(0, 1)))
        .hasMessageContaining("FABRIC_TCP_INTERFACE");
  }

  @ParameterizedTest
  @CsvSource({
    "ib0,10.1.2.3",
    "docker0,172.17.0.1",
    "10.8.0.6,10.8.0.6",
    "10.0.0.0/8,10.1.2.3",
    "10.8.0.0/13,10.8.0.6",
    "2001:db8::/32,2001:db8::5",
    "'ib7, 192.168.0.0/16 ,eth0',198.51.100.5",
    "0.0.0.0,198.51.100.5"
  })
  void userNamesAnInterfaceAnAddressOrASubnet(String named, String host) {
    assertThat(settings(Hints.builder().set(Setting.TCP_INTERFACE, named)).advertisedHost())
        .isEqualTo(host);
  }

  @ParameterizedTest
  @ValueSource(strings = {"eth9", "10.9.9.9", "192.168.0.0/16", "10.0.0.0/33", "10.0.0.0/", ","})
  void interfaceThatIsNotThereIsRefusedByName(String named) {
    assertThatThrownBy(() -> settings(Hints.builder().set(Setting.TCP_INTERFACE, named)))
        .hasMessageContainingAll("FABRIC_TCP_INTERFACE", named);
  }

  @ParameterizedTest
  @CsvSource({
    "0,'',127.0.0.1:7000/00000000000000ff",
    "7000,'',127.0.0.1:7000",
    "7000,node7.example,node7.example:7000",
    "7000,[2001:db8::9]:443,[2001:db8::9]:443"
  })
  void serviceFixesItsPortAndAdvertisesAnotherAddress(long port, String shown, String place) {
    Hints.Builder hints =
        Hints.builder().set(Setting.TCP_PORT, port).set(Setting.TCP_ADVERTISE, shown);
    assertThat(settings(hints).addressOf(7000, 255))
        .hasToString(place)
        .isEqualTo(TcpAddress.of(Address.parse("tcp://" + place)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"::1", "host:99999", "two words", "[1:2]", "host:", "[6%ib0]", "[10.0.0.1]"})
  void malformedAdvertisementIsRefused(String shown) {
    assertThatThrownBy(() -> settings(Hints.builder().set(Setting.TCP_ADVERTISE, shown)))
        .hasMessageContainingAll("FABRIC_TCP_ADVERTISE", shown);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "host",
        "host:0",
        "host:65536",
        "::1:80",
        "[:::]:80",
        "host:80/1",
        ":80",
        "[10.0.0.1]:80"
      })
  void malformedAddressIsRefused(String place) {
    assertThatThrownBy(() -> TcpAddress.of(Address.parse("tcp://" + place)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(place, "tcp://HOST:PORT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "::",
        "::1",
        "1::",
        "1:0:0:2::3",
        "1::2:0:0:3:4",
        "1:0:2:3:4:5:6:7",
        "10:0:100::",
        "fe80::1%7",
        "10.0.0.1"
      })
  void ipAddressesAreWrittenInTheirShortestForm(String text) {
    assertThat(TcpAddress.text(InetAddress.ofLiteral(text))).isEqualTo(text);
  }

  @Test
  void listeningBeyondLoopbackNeedsAKey() {
    TcpSettings keyless = settings(Hints.builder().set(Setting.TCP_INTERFACE, "eth0"));
    assertThatThrownBy(() -> new ConnectionManager(null, keyless, true, null, null))
        .isInstanceOfSatisfying(
            FabricException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.EACCES))
        .hasMessageContainingAll("198.51.100.5", "FABRIC_AUTH_KEY_FILE");
  }

  @Test
  void keyComesFromTheSettingThenItsFileThenTheJob(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("job key"), "\ufeffclé à \t\r\n\r\n");
    Hints.Builder hints = Hints.builder();
    assertThat(proof(hints)).isEqualTo(proofOf("launched"));
    assertThat(proof(hints.set(Setting.AUTH_KEY_FILE, file.toString())))
        .isEqualTo(proofOf("clé à"));
    assertThat(proof(hints.set(Setting.AUTH_KEY, "given"))).isEqualTo(proofOf("given"));
  }

  @Test
  void unusableKeyFileIsRefusedByName(@TempDir Path folder) throws IOException {
    for (Path file :
        List.of(
            folder.resolve("missing"),
            Files.writeString(folder.resolve("blank"), "\n"),
            Files.writeString(folder.resolve("long"), "k".repeat(JobKey.MAX_FILE_BYTES + 1)))) {
      assertThatThrownBy(() -> proof(Hints.builder().set(Setting.AUTH_KEY_FILE, file.toString())))
          .isInstanceOf(FabricException.class)
          .hasMessageContaining(file.toString());
    }
  }

  private static byte[] proof(Hints.Builder hints) {
    return JobKey.of(hints.build(), job(2, 2, "launched")).prove();
  }

  private static byte[] proofOf(String secret) {
    return new JobKey(secret.getBytes(StandardCharsets.UTF_8)).prove();
  }
}
