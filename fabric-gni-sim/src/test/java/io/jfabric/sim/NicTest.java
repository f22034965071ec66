package io.jfabric.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.ErrorCode;
import io.jfabric.Event;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.sim.observe.Instruments;
import io.jfabric.sim.observe.TransferKind;
import io.jfabric.sim.tools.Tooling;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NicTest {
  private final List<TransferKind> transfers = new ArrayList<>();
  private Simulation simulation;
  private Station alice;
  private Station bob;
  private Peer toBob;
  private long key;

  private void open(Simulation.Builder builder) {
    Tooling.of(builder)
        .instruments(
            new Instruments() {
              @Override
              public void transferred(
                  TransferKind kind, int from, int to, long bytes, long start, long end) {
                transfers.add(kind);
              }
            });
    simulation = builder.singleThreaded(true).build();
    alice = Station.on(simulation, 0);
    bob = Station.on(simulation, 1);
    toBob = alice.peer(bob);
    key = bob.expose(Station.bytes(4 << 20));
  }

  @BeforeEach
  void openOnAries() {
    open(Simulation.builder());
  }

  @AfterEach
  void close() {
    simulation.close();
  }

  private NicStatistics perform(Operation operation) throws InterruptedException {
    alice.post(operation);
    for (int round = 0; round < 4; round++) {
      simulation.runUntilIdle();
      bob.domain.progress();
      alice.domain.progress();
    }
    alice.succeed(1);
    return simulation.nicStatistics(0);
  }

  private NicStatistics get(long offset, int bytes) throws InterruptedException {
    return perform(Operation.create().read(toBob, key, offset).buffer(Station.bytes(bytes)));
  }

  @Test
  void aFirstSendCompletesThoughThePeerNeverPolls() throws Exception {
    alice.send(Station.number(1), toBob);
    alice.succeed(1);
    assertThat(transfers)
        .startsWith(TransferKind.DATAGRAM, TransferKind.DATAGRAM, TransferKind.MESSAGE);
  }

  @Test
  void crossedRequestsMakeOneChannelAndNeedNoResponse() throws Exception {
    for (Station station : List.of(alice, bob)) {
      station.receive(Station.number(0));
      station.send(Station.number(1), station.peer(station == alice ? bob : alice));
    }
    alice.succeed(2);
    bob.succeed(2);
    assertThat(transfers).filteredOn(TransferKind.DATAGRAM::equals).hasSize(2);
  }

  @Test
  void aMailboxTakes64MessagesUntilItsOwnerPolls() {
    // The hardware lacks this atomic, and the core's own credits cover only messages.
    for (int i = 0; i < 100; i++) {
      alice.post(
          Operation.create()
              .atomic(toBob, key, 0, AtomicOperator.PRODUCT, AtomicType.INT8)
              .buffer(Station.bytes(1)));
    }
    simulation.runUntilIdle();
    int completed = alice.completed().size();
    assertThat(simulation.nicStatistics(0).messages()).isEqualTo(64);
    assertThat(simulation.nicStatistics(0).creditStalls()).isEqualTo(1);
    for (int round = 0; round < 8; round++) {
      bob.domain.progress();
      simulation.runUntilIdle();
      completed += alice.completed().size();
    }
    assertThat(completed).isEqualTo(100);
  }

  @ParameterizedTest
  @CsvSource({"16383,0", "16384,1"})
  void aMessageIsPulledByTheReceiversBteFrom16KiB(int bytes, int pulls) throws Exception {
    bob.receive(Station.bytes(bytes));
    perform(Operation.create().send(toBob).tag(0).buffer(Station.bytes(bytes)));
    assertThat(simulation.nicStatistics(1).bteTransfers()).isEqualTo(pulls);
  }

  @ParameterizedTest
  @CsvSource({"8191,1,0", "8192,0,1"})
  void aPutGoesByBteFrom8KiB(int bytes, int byFma, int byBte) throws Exception {
    NicStatistics nic =
        perform(Operation.create().write(toBob, key, 0).buffer(Station.bytes(bytes)));
    assertThat(nic.fmaTransfers()).isEqualTo(byFma);
    assertThat(nic.bteTransfers()).isEqualTo(byBte);
  }

  @ParameterizedTest
  @CsvSource({"0,64,1", "1,59,1", "1,63,2", "0,61,2", "1,64,3"})
  void anUnalignedGetFetchesItsHeadAndTailApart(int offset, int bytes, int gets) throws Exception {
    assertThat(get(offset, bytes).fmaTransfers()).isEqualTo(gets);
  }

  @ParameterizedTest
  @CsvSource({
    "aries,SUM,INT32,1", "aries,SUM,FLOAT,1", "aries,SUM,DOUBLE,0", "aries,MAX,DOUBLE,1",
    "aries,MAX,UINT64,0", "aries,PRODUCT,INT64,0", "aries,BITWISE_OR,INT16,0",
        "aries,WRITE,DOUBLE,1",
    "gemini,SUM,INT64,1", "gemini,SUM,INT32,0", "gemini,MAX,INT64,0", "gemini,BITWISE_XOR,UINT64,1"
  })
  void theHardwareHasSomeAtomicsAndTheRestAreEmulated(
      String machine, AtomicOperator operator, AtomicType type, int inHardware) throws Exception {
    open(Simulation.builder().machine(Machine.named(machine)));
    Operation atomic =
        Operation.create()
            .atomic(toBob, key, 0, operator, type)
            .buffer(Station.bytes(type.byteSize()));
    assertThat(perform(atomic).atomics()).isEqualTo(inHardware);
  }

  @Test
  void theCacheSparesTheSecondRegistrationOfABuffer() throws Exception {
    MemorySegment buffer = Station.bytes(1 << 20);
    perform(Operation.create().write(toBob, key, 0).buffer(buffer));
    perform(Operation.create().write(toBob, key, 0).buffer(buffer.asSlice(4096, 65536)));
    NicStatistics nic =
        perform(Operation.create().write(toBob, key, 0).buffer(Station.bytes(1 << 20)));
    assertThat(nic.registrationHits()).isEqualTo(1);
    assertThat(nic.registrationMisses()).isEqualTo(2);
  }

  private long nanosOf(Operation operation) throws InterruptedException {
    simulation.runFor(Duration.ofMillis(1));
    Duration start = simulation.now();
    alice.post(operation);
    alice.succeed(1);
    return simulation.now().minus(start).toNanos();
  }

  private long nanosOfASend() throws InterruptedException {
    return nanosOf(Operation.create().send(toBob).tag(0).buffer(Station.number(1)));
  }

  @Test
  void openingARegionDoesNotSlowTheNextMessage() throws Exception {
    nanosOfASend();
    long usual = nanosOfASend();
    alice.expose(Station.bytes(8));
    assertThat(nanosOfASend()).isCloseTo(usual, within(2L));
  }

  @Test
  void onlyThePagesThatAreUsedAreRegistered() throws Exception {
    get(0, 8);
    Operation read = Operation.create().read(toBob, key, 0);
    long small = nanosOf(read.buffer(Station.bytes(8)));
    MemorySegment large = Station.bytes(16 << 20);
    assertThat(nanosOf(Operation.create().read(toBob, key, 0).buffer(large, 1 << 20, 8)))
        .isCloseTo(small, within(2L));
    assertThat(hits(large, (1 << 20) + 4088)).isTrue();
    assertThat(hits(large, 2 << 20)).isFalse();
  }

  @Test
  void aRegionStaysRegisteredWhileItIsOpenAndThenAges() throws Exception {
    try (Arena arena = Arena.ofShared()) {
      for (MemorySegment memory : List.of(Station.bytes(1 << 16), arena.allocate(1 << 16))) {
        MemoryRegion region = alice.domain.register(memory, Access.REMOTE_READ);
        alice.domain.register(memory.asSlice(64, 8), Access.REMOTE_READ);
        fillTheCache();
        assertThat(hits(memory, 8192)).isTrue();
        region.close();
        assertThat(hits(memory, 16384)).isTrue();
        fillTheCache();
        assertThat(hits(memory, 16384)).isFalse();
      }
    }
  }

  private void fillTheCache() throws InterruptedException {
    for (int i = 0; i < 128; i++) {
      get(0, 8);
    }
  }

  /** Whether a get finds its buffer registered. */
  private boolean hits(MemorySegment buffer, long offset) throws InterruptedException {
    long before = simulation.nicStatistics(0).registrationHits();
    Operation read = Operation.create().read(toBob, key, 0).buffer(buffer, offset, 8);
    return perform(read).registrationHits() > before;
  }

  @Test
  void aLongTransferCostsFewEvents() throws Exception {
    get(0, 4 << 20);
    assertThat(simulation.events()).isLessThan(40);
    assertThat(simulation.nicStatistics(0).bytesReceived()).isBetween(4L << 20, (4L << 20) + 1024);
  }

  @Test
  void ranksOfOneNodeTalkWithoutItsNic() throws Exception {
    open(Simulation.builder().ranksPerNode(2));
    bob.receive(Station.bytes(1 << 20));
    NicStatistics nic =
        perform(Operation.create().send(toBob).tag(0).buffer(Station.bytes(1 << 20)));
    assertThat(nic.bytesSent() + nic.messages() + nic.bteTransfers() + nic.datagrams()).isZero();
    assertThat(nic.registrationMisses()).as("Bob's region alone").isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gemini", "aries"})
  void aLongTransferWithinANodeGoesAtTheRateOfOneCopy(String name) throws Exception {
    Machine machine = Machine.named(name);
    open(Simulation.builder().machine(machine).ranksPerNode(2));
    int bytes = 4 << 20;
    double nanos = nanosOf(Operation.create().write(toBob, key, 0).buffer(Station.bytes(bytes)));
    double copyRate = machine.properties().get("cpu.copy.gbps");
    assertThat(bytes / nanos).isBetween(0.98 * copyRate, copyRate);
  }

  @Test
  void whatWasSentBeforeACloseArrivesBeforeTheNewsOfIt() throws Exception {
    assertThat(alice.endpoint.tryInjectTagged(Station.number(7), toBob, 0)).isTrue();
    alice.close();
    simulation.runUntilIdle();
    bob.receive(Station.number(0));
    bob.succeed(1);
    assertThat(bob.events.read().orElseThrow().kind()).isEqualTo(Event.Kind.PEER_LEFT);
  }

  @Test
  void anAddressWithNobodyBehindItIsRefused() throws Exception {
    bob.close();
    alice.send(Station.number(1), toBob);
    assertThat(alice.next().error()).isEqualTo(ErrorCode.ECONNREFUSED);
    assertThatThrownBy(() -> alice.peers.insert(Address.parse("gni-sim://nonsense")))
        .hasMessageContaining("malformed");
  }
}
