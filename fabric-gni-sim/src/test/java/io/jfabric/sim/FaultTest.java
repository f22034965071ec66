package io.jfabric.sim;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Completion;
import io.jfabric.ErrorCode;
import io.jfabric.Event;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each verb, stepped by hand. Alice and Bob are a green link apart. */
class FaultTest {
  private Simulation simulation;
  private Station alice;
  private Station bob;
  private Peer toBob;
  private final MemorySegment bobsMemory = Station.bytes(64 << 10);
  private long key;

  @BeforeEach
  void connectOnAries() throws Exception {
    connect(Machine.aries(), 4);
  }

  @AfterEach
  void close() {
    simulation.close();
  }

  private void connect(Machine machine, int bobsNode) throws InterruptedException {
    connect(Simulation.builder().machine(machine).nodes(0, bobsNode, 1));
  }

  private void connect(Simulation.Builder builder) throws InterruptedException {
    if (simulation != null) {
      simulation.close();
    }
    simulation = builder.singleThreaded(true).build();
    alice = Station.on(simulation, 0);
    bob = Station.on(simulation, 1);
    toBob = alice.peer(bob);
    key = bob.expose(bobsMemory);
    put(8);
    alice.succeed(1);
    simulation.runUntilIdle();
  }

  private void put(int bytes) {
    alice.post(
        Operation.create()
            .write(toBob, key, 0)
            .buffer(Station.bytes(bytes).fill((byte) bytes))
            .context("put"));
  }

  private Duration timeOfPut(int bytes) throws InterruptedException {
    Duration start = simulation.now();
    put(bytes);
    alice.succeed(1);
    return simulation.now().minus(start);
  }

  @Test
  void aHeldMessageArrivesOnlyAfterTheRelease() {
    simulation.inject(Fault.hold(0, 1));
    bob.receive(Station.number(0));
    alice.send(Station.number(1), toBob);
    simulation.runFor(Duration.ofSeconds(1));
    assertThat(bob.completed()).isEmpty();
    assertThat(alice.completed()).isEmpty();
    simulation.inject(Fault.release(0, 1));
    simulation.runUntilIdle();
    assertThat(bob.completed()).containsExactly("receive");
    assertThat(alice.completed()).containsExactly("send");
  }

  @Test
  void aDelayedMessageIsOvertakenOnTheWireButNotAtTheReceiver() throws Exception {
    simulation.inject(Fault.delay(0, 1, Duration.ofMillis(1)));
    alice.send(Station.number(1), toBob);
    simulation.runFor(Duration.ofNanos(10_000));
    simulation.inject(Fault.repair());
    alice.send(Station.number(2), toBob);
    MemorySegment first = Station.number(0);
    bob.receive(first);
    simulation.runFor(Duration.ofNanos(900_000));
    assertThat(bob.completed()).isEmpty();
    bob.succeed(1);
    assertThat(first.get(JAVA_LONG, 0)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 60_001})
  void aPutSurvivesFourErrorsAndFailsAtTheFifth(int bytes) throws Exception {
    simulation.inject(Fault.transactionErrors(0, 1, 5));
    put(bytes);
    Completion failed = alice.next();
    assertThat(failed.error()).isEqualTo(ErrorCode.ECANCELED);
    assertThat(failed.peer()).isEqualTo(toBob);
    assertThat(failed.errorMessage())
        .contains("5 attempts")
        .contains(bob.endpoint.address().toString());
    assertThat(bobsMemory.get(JAVA_BYTE, bytes - 1)).isZero();

    simulation.inject(Fault.transactionErrors(0, 1, 4));
    put(bytes);
    alice.succeed(1);
    assertThat(bobsMemory.get(JAVA_BYTE, bytes - 1)).isEqualTo((byte) bytes);
    assertThat(simulation.nicStatistics(0).retries()).isEqualTo(8);
    assertThat(simulation.linkStatistics()).extracting(LinkStatistics::retries).contains(9L);
  }

  @ParameterizedTest
  @CsvSource({"4,false", "5,true"})
  void aGetHasFiveAttempts(int errors, boolean fails) throws Exception {
    simulation.inject(Fault.transactionErrors(0, 1, errors));
    alice.post(Operation.create().read(toBob, key, 0).buffer(Station.bytes(64)));
    assertThat(alice.next().failed()).isEqualTo(fails);
    assertThat(simulation.nicStatistics(0).retries()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"4,false", "5,true"})
  void aPullHasFiveAttempts(int errors, boolean fails) throws Exception {
    simulation.inject(Fault.transactionErrors(1, 0, errors));
    bob.receive(Station.bytes(1 << 20));
    alice.send(Station.bytes(1 << 20), toBob);
    assertThat(bob.next().failed()).isEqualTo(fails);
    assertThat(simulation.nicStatistics(1).retries()).isEqualTo(4);
  }

  @Test
  void recoverableFaultsUseUpNoneOfTheFiveAttempts() throws Exception {
    connect(Simulation.builder().nodes(0, 4).recoverableFaults(true));
    int puts = 200;
    for (int i = 0; i < puts; i++) {
      simulation.inject(Fault.transactionErrors(0, 1, 4));
      timeOfPut(8);
    }
    assertThat(simulation.nicStatistics(0).retries()).isGreaterThan(4 * puts + 10);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recoverableFaultsCauseRetriesAndOvertaking(boolean on) throws Exception {
    connect(Simulation.builder().nodes(0, 4).recoverableFaults(on));
    List<Integer> posted = IntStream.range(0, 100).boxed().toList();
    for (int number : posted) {
      alice.post(
          Operation.create()
              .write(toBob, key, 8L * number)
              .buffer(Station.number(1))
              .context(number));
    }
    simulation.runUntilIdle();
    List<Object> completed = alice.completed();
    assertThat(completed).containsExactlyInAnyOrderElementsOf(posted);
    assertThat(completed.equals(posted)).isNotEqualTo(on);
    assertThat(simulation.nicStatistics(0).retries() > 0).isEqualTo(on);
  }

  @Test
  void corruptionUsesUpNoneOfAMessagesUnansweredAttempts() throws Exception {
    simulation.inject(Fault.transactionErrors(0, 1, 1000));
    alice.send(Station.number(1), toBob);
    simulation.runFor(Duration.ofNanos(50_000));
    simulation.inject(Fault.partition(1));
    simulation.runFor(Duration.ofNanos(3_500_000));
    simulation.inject(Fault.repair());
    alice.succeed(1);
  }

  @Test
  void anAtomicIsNeverReplayed() throws Exception {
    simulation.inject(Fault.transactionErrors(0, 1, 1));
    alice.post(
        Operation.create()
            .atomic(toBob, key, 8, AtomicOperator.SUM, AtomicType.INT64)
            .buffer(Station.number(1)));
    assertThat(alice.next().error()).isEqualTo(ErrorCode.ECANCELED);
    assertThat(simulation.nicStatistics(0).retries()).isZero();
    assertThat(bobsMemory.get(JAVA_LONG, 8)).isZero();
  }

  @Test
  void aMessageIsSentAgainHoweverOftenItIsCorrupted() throws Exception {
    simulation.inject(Fault.transactionErrors(0, 1, 20));
    alice.send(Station.number(1), toBob);
    alice.succeed(1);
    assertThat(simulation.nicStatistics(0).retries()).isEqualTo(20);
  }

  @Test
  void aPullThatFailsEndsBothSides() throws Exception {
    bob.receive(Station.bytes(1 << 20));
    alice.send(Station.bytes(1 << 20), toBob);
    simulation.runUntilIdle();
    simulation.inject(Fault.partition(0));
    assertThat(bob.next().failed()).isTrue();
    simulation.inject(Fault.repair());
    assertThat(alice.next().failed()).isTrue();
  }

  @Test
  void aShortPartitionCostsRetriesAndALongOneTheLink() throws Exception {
    simulation.inject(Fault.partition(1));
    alice.send(Station.number(1), toBob);
    simulation.runFor(Duration.ofMillis(3));
    simulation.inject(Fault.repair());
    alice.succeed(1);
    assertThat(simulation.nicStatistics(0).retries()).isPositive();

    simulation.inject(Fault.partition(1));
    alice.send(Station.number(2), toBob);
    Completion failed = alice.next();
    assertThat(failed.error()).isEqualTo(ErrorCode.EHOSTUNREACH);
    assertThat(failed.peer()).isEqualTo(toBob);
    assertThat(alice.events.read().orElseThrow().kind()).isEqualTo(Event.Kind.PEER_LEFT);

    simulation.inject(Fault.repair());
    alice.send(Station.number(3), toBob);
    alice.succeed(1);
  }

  @Test
  void ariesRoutesRoundAFailedLink() throws Exception {
    Duration direct = timeOfPut(8);
    long bytesBefore = bytesOn("green (0,0,0)>(0,0,1)");
    simulation.inject(Fault.failLink(0, 1));
    assertThat(timeOfPut(8)).isGreaterThan(direct).isLessThan(direct.multipliedBy(2));
    assertThat(bytesOn("green (0,0,0)>(0,0,1)")).isEqualTo(bytesBefore);
  }

  @Test
  void ariesRoutesRoundAFailedBlueLink() throws Exception {
    // The one cable joins the first routers of the groups' first two chassis.
    Machine machine = Machine.aries().toBuilder().dragonfly(2, 1).build();
    String blue = "blue (0,0,0)>(1,0,0)";
    int node = 384;
    do {
      connect(machine, node);
      node += 4;
    } while (simulation.linkStatistics().stream().noneMatch(link -> link.name().equals(blue)));
    long bytesBefore = bytesOn(blue);
    simulation.inject(Fault.failLink(0, 1));
    timeOfPut(60_000);
    assertThat(bytesOn(blue)).isEqualTo(bytesBefore);
    assertThat(bytesOn("blue (0,1,0)>(1,1,0)")).isGreaterThan(60_000);
  }

  @Test
  void ariesWithoutAdaptiveRoutesIsCutByAFailedLink() throws Exception {
    connect(Machine.aries().toBuilder().set("routing.adaptive", 0).build(), 4);
    simulation.inject(Fault.failLink(0, 1));
    put(8);
    assertThat(alice.next().errorMessage()).contains("no answer");
  }

  private long bytesOn(String link) {
    return simulation.linkStatistics().stream()
        .filter(each -> each.name().equals(link))
        .findFirst()
        .orElseThrow()
        .bytes();
  }

  @Test
  void geminiCannotRouteRoundAFailedLinkEitherWay() throws Exception {
    for (int from = 0; from < 2; from++) {
      connect(Machine.named("hopper"), 2);
      simulation.inject(Fault.failLink(from, 1 - from));
      put(8);
      assertThat(alice.next().errorMessage()).contains("no answer");
      simulation.inject(Fault.repair());
      timeOfPut(8);
    }
  }

  @Test
  void aSlowLinkSlowsWhatCrossesIt() throws Exception {
    connect(Machine.named("hopper"), 2);
    Duration usual = timeOfPut(60_000);
    simulation.inject(Fault.slowLink(0, 1, 10));
    assertThat(timeOfPut(60_000)).isBetween(usual.multipliedBy(4), usual.multipliedBy(10));
  }

  @Test
  void aPausedRankFailsNothingAndItsNicWorksOn() throws Exception {
    bob.receive(Station.number(0));
    simulation.inject(Fault.pause(1));
    alice.send(Station.number(1), toBob);
    put(16);
    alice.succeed(2);
    simulation.runFor(Duration.ofHours(1));
    assertThat(bob.completed()).isEmpty();
    simulation.inject(Fault.resume(1));
    assertThat(bob.completed()).containsExactly("receive");
  }

  @Test
  void aKillFailsWhatIsTiedToThatPeerAlone() throws Exception {
    Station carol = Station.on(simulation, 2);
    alice.send(Station.bytes(1 << 20), toBob);
    simulation.runUntilIdle();
    simulation.inject(Fault.kill(1));
    Completion failed = alice.next();
    assertThat(failed.error()).isEqualTo(ErrorCode.ECONNRESET);
    assertThat(failed.errorMessage())
        .contains("killed")
        .contains(bob.endpoint.address().toString());
    Event event = alice.events.read().orElseThrow();
    assertThat(event.kind()).isEqualTo(Event.Kind.PEER_LEFT);
    assertThat(event.peerAddress()).isEqualTo(bob.endpoint.address());
    alice.send(Station.number(1), alice.peer(carol));
    alice.succeed(1);
    alice.send(Station.number(1), toBob);
    assertThat(alice.next().failed()).isTrue();
    bob.close();
  }

  @ParameterizedTest
  @CsvSource({"kill 0,false", "kill 0,true", "restart 0,false"})
  void aPeerHearsOfAKillThatDropsTheNewsOfAClose(String fault, boolean holdsOnlyAMessage)
      throws Exception {
    Peer toAlice = bob.peer(alice);
    simulation.inject(holdsOnlyAMessage ? Fault.transactionErrors(0, 1, 1) : Fault.hold(0, 1));
    assertThat(alice.endpoint.tryInjectTagged(Station.number(1), toBob, 0)).isTrue();
    alice.close();
    while (holdsOnlyAMessage && simulation.nicStatistics(0).retries() == 0) {
      simulation.step();
    }
    simulation.runFor(Duration.ofNanos(100));
    simulation.inject(Fault.parse(fault));
    bob.send(Station.number(1), toAlice);
    assertThat(bob.next().error()).isEqualTo(ErrorCode.ECONNRESET);
    assertThat(bob.events.read().orElseThrow().kind()).isEqualTo(Event.Kind.PEER_LEFT);
  }

  @Test
  void aRestartedRankHasNewAddresses() throws Exception {
    simulation.inject(Fault.restart(1));
    Station reborn = Station.on(simulation, 1);
    assertThat(reborn.endpoint.address()).isNotEqualTo(bob.endpoint.address());
    alice.send(Station.number(1), alice.peer(reborn));
    alice.succeed(1);
  }

  @Test
  void faultsThatNameNothingAreRefused() {
    assertThatThrownBy(() -> simulation.inject(Fault.kill(3)))
        .hasMessageContaining("no rank 3")
        .hasMessageContaining("0 to 2");
    assertThatThrownBy(() -> simulation.inject(Fault.failLink(0, 2)))
        .hasMessageContaining("share a router");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fail-link 0 1", "slow-link 0 1 2"})
  void aScriptIsRefusedForALinkThatIsNotThere(String fault) {
    Simulation.Builder builder = Simulation.builder().faults(FaultScript.parse("0us " + fault));
    assertThatThrownBy(builder::build).hasMessageContainingAll(fault, "share a router");
  }

  @Test
  void aDrawnFaultIsLeftOutForALinkThatIsNotThere() throws Exception {
    connect(
        Simulation.builder()
            .faults(FaultScript.random(1, 2, Duration.ZERO, 3, Fault.Kind.FAIL_LINK)));
    assertThat(simulation.nicStatistics(0).retries()).isZero();
  }
}
