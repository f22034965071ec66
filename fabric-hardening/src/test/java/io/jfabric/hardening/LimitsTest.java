package io.jfabric.hardening;

import static io.jfabric.hardening.Parsing.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.EndpointType;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Setting;
import io.jfabric.launch.LocalLauncher;
import io.jfabric.launch.Program;
import io.jfabric.reserve.BusySet;
import io.jfabric.reserve.Reservations;
import io.jfabric.sim.Fault;
import io.jfabric.sim.FaultScript;
import io.jfabric.sim.Machine;
import io.jfabric.sim.Simulation;
import io.jfabric.testkit.conformance.Scenario;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The manual's limits, at each and just past it. Those of flow control are with the contract's
 * tests.
 */
class LimitsTest {
  private static final Address PEER = Address.parse("puppet://peer");

  @TempDir Path folder;

  private interface Sized {
    void use(int size) throws Throwable;
  }

  /** The limit itself works, and one more is refused with the value, the limit and a mend. */
  private static void assertLimit(int limit, String mend, Sized sized) {
    assertThatCode(() -> sized.use(limit)).doesNotThrowAnyException();
    assertRefused(() -> sized.use(limit + 1), limit + 1, limit, mend);
  }

  private static MemorySegment bytes(int count) {
    return MemorySegment.ofArray(new byte[count]);
  }

  private record Side(Domain domain, Endpoint endpoint, Peer peer) {
    static Side of(Hints.Builder hints) {
      Domain domain =
          new Puppets()
              .open(hints.capabilities(Capability.MESSAGE, Capability.RMA).build())
              .openDomain();
      AddressVector vector = domain.openAddressVector();
      return new Side(
          domain,
          domain
              .endpoint()
              .addressVector(vector)
              .completionQueue(domain.openCompletionQueue())
              .open(),
          vector.insert(PEER));
    }
  }

  @Test
  void operations() {
    Side side = Side.of(Hints.builder());
    assertLimit(
        256,
        "ordinary operation",
        size -> assertThat(side.endpoint.tryInject(bytes(size), side.peer)).isTrue());
    assertLimit(
        16,
        "fewer",
        count -> {
          Operation send = Operation.create().send(side.peer);
          IntStream.range(0, count).forEach(_ -> send.buffer(bytes(1)));
          assertThat(side.endpoint.tryPost(send)).isTrue();
        });
    assertRefused(() -> side.domain.allocate((1L << 48) + 1), (1L << 48) + 1, 1L << 48);
    assertRefused(() -> side.domain.allocate(1L << 48), 1L << 48, "allocate less");
    Side datagrams = Side.of(Hints.builder().endpointType(EndpointType.DATAGRAM));
    assertLimit(
        4096,
        "split it",
        size -> assertThat(datagrams.endpoint.trySend(bytes(size), datagrams.peer, null)).isTrue());
  }

  @Test
  void slots() {
    Side side =
        Side.of(Hints.builder().set(Setting.RECEIVE_SLOTS, 3L).set(Setting.TRANSMIT_SLOTS, 2L));
    assertThat(
            IntStream.range(0, 5).filter(_ -> side.endpoint.tryReceive(bytes(1), Peer.ANY, null)))
        .containsExactly(0, 1, 2);
    assertThat(
            IntStream.range(0, 5)
                .filter(_ -> side.endpoint.tryRead(bytes(1), side.peer, 4, 0, null)))
        .containsExactly(0, 1);
  }

  @Test
  void privateData() {
    Application application = new Application(EndpointType.CONNECTED, new Choices(new byte[0]));
    assertLimit(
        256,
        "as a message",
        size -> application.endpoint().openConnected().connect(PEER, new byte[size]));
  }

  @Test
  void address() {
    assertLimit(512, "unchanged", size -> Address.parse("a://" + "x".repeat(size - 4)));
  }

  @ParameterizedTest
  @CsvSource({"tcp,65536", "shm,16384"})
  void longerMessageWaitsWithItsSender(String provider, int limit) {

    try (LiveEndpoint live =
        new LiveEndpoint(
            LiveEndpoint.hints(provider, folder)
                .set(Setting.EAGER_BYTES, 1L << 20)
                .set(Setting.SHM_RING_BYTES, 256L << 10))) {
      assertThat(live.bytesHeldOf(limit + 1)).isZero();
      assertThat(live.bytesHeldOf(limit)).isGreaterThanOrEqualTo(limit);
    }
  }

  @Test
  void shmFolder() throws IOException {
    Path deep = Files.createDirectory(folder.resolve("d".repeat(69 - folder.toString().length())));
    assertRefused(() -> new LiveEndpoint("shm", deep), 104, 103, "FABRIC_SHM_DIRECTORY");
    new LiveEndpoint(
            "shm",
            Files.createDirectory(folder.resolve("d".repeat(68 - folder.toString().length()))))
        .close();
  }

  private Path fileOf(String start, int bytes) throws IOException {
    return Files.writeString(folder.resolve("file"), start + " ".repeat(bytes - start.length()));
  }

  @Test
  void files() {
    assertLimit(1 << 20, "shorten", size -> Machine.load(fileOf("base = aries\n", size)));
    assertLimit(16 << 20, "shorten", size -> Scenario.read(fileOf("use rdm msg\n", size)));
    assertLimit(
        4096,
        "put a secret",
        size -> {
          Hints hints =
              Hints.builder()
                  .provider("tcp")
                  .set(Setting.AUTH_KEY_FILE, fileOf("key", size).toString())
                  .build();
          try (Fabric fabric = Fabric.open(hints)) {
            fabric.openDomain().close();
          }
        });
  }

  @Test
  void advertisedHost() {
    assertLimit(
        255,
        "give HOST",
        length -> {
          try (Fabric fabric =
              Fabric.open(
                  Hints.builder()
                      .provider("tcp")
                      .set(Setting.TCP_ADVERTISE, "h".repeat(length))
                      .build())) {
            fabric.openDomain().close();
          }
        });
  }

  @Test
  void endlessFiles() {
    assertRefused(() -> Machine.load(Path.of("/dev/zero")), "more than 1048576");
    assertRefused(() -> Scenario.read(Path.of("/dev/zero")), "more than 16777216");
  }

  static Stream<String[]> scenarios() {
    return Stream.of(
        new String[] {
          "repeat 1000000 settle", "1000002 commands, and the limit is 1000000; repeat less"
        },
        new String[] {
          "repeat 900000 close " + "x".repeat(100),
          "characters, and the limit is 67108864; repeat less"
        },
        new String[] {"recv a r len=1073741825", "1073741825 is not from 0 to 1073741824"},
        new String[] {"recv a r len=1+1+1+1+1", "at most 4 pieces, not 5"},
        new String[] {"cqread a count=65537", "65537 is not from 1 to 65536"});
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void scenario(String line, String reason) throws InterruptedException {
    assertThat(Scenario.of("s", "use rdm msg\nendpoint a\n" + line).run("gni-sim").toString())
        .startsWith("s:3:")
        .contains(reason);
  }

  @Test
  void ranks() {
    assertLimit(4096, "give", ranks -> LocalLauncher.of(Program.ofClass(LimitsTest.class), ranks));
    assertLimit(1 << 24, "give", Simulation.builder()::ranks);
    assertLimit(1024, "give", Simulation.builder()::ranksPerNode);
  }

  @Test
  void faults() {
    assertLimit(1_000_000, "factor", factor -> Fault.slowLink(0, 1, factor));
    assertThat(FaultScript.parse("2400h repair").steps()).hasSize(1);
    assertRefused(() -> FaultScript.parse("2401h repair"), "2401", "100 days");
  }

  @Test
  void reservations() {
    Reservations reservations = Reservations.in(folder.resolve("held"));
    assertLimit(31, "numbered", BusySet::full);
    assertLimit(8191, "write it", thread -> BusySet.parse("0:" + thread));
    assertLimit(
        128, "characters", length -> reservations.tryReserve("t".repeat(length), List.of()));
  }

  @Test
  void reservationTable() throws IOException {
    Reservations reservations = Reservations.in(folder.resolve("held"));
    List<BusySet> card = List.of(BusySet.full(1));
    reservations.tryReserve("t", List.of(BusySet.parse("0:0")));
    Path table = folder.resolve("held/table");
    String line = Files.readString(table);
    Files.writeString(table, line.repeat(65_536));
    assertRefused(() -> reservations.tryReserve("u", card), 65_537, 65_536, "release");
    try (RandomAccessFile file = new RandomAccessFile(table.toFile(), "rw")) {
      file.setLength(1L << 32);
    }
    assertRefused(reservations::holdings, 1L << 32, 16 << 20);
    Files.writeString(table, line);
    reservations.release("t", List.of(BusySet.parse("0:0")));
  }
}
