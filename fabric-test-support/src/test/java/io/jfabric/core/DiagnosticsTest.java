package io.jfabric.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Setting;
import io.jfabric.contract.Bytes;
import io.jfabric.contract.Node;
import io.jfabric.contract.Rig;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class DiagnosticsTest {
  private final PipeProvider provider = new PipeProvider();
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();
  private final ch.qos.logback.classic.Logger logger =
      (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("io.jfabric.core");

  @BeforeEach
  void listen() {
    log.start();
    logger.setLevel(Level.WARN);
    logger.setAdditive(false);
    logger.addAppender(log);
  }

  @AfterEach
  void stopListening() {
    logger.detachAppender(log);
    logger.setAdditive(true);
    logger.setLevel(null);
  }

  private List<String> logged() {
    return log.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
  }

  @Test
  void aStalledWaitSaysOnceWhatItWaitsForAndTimesOutExactlyOnTime() throws InterruptedException {
    Rig rig = new Rig(provider, _ -> {});
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    bob.receive(7, 8, "receive");
    alice.send(bob, 8, Bytes.zeros(20_000), "send 8");
    assertThat(alice.queue.await(Completion.create(), Duration.ofSeconds(29)))
        .isEqualTo(CompletionQueue.Result.EMPTY);
    assertThat(logged()).isEmpty();

    long startNanos = provider.nowNanos;
    assertThat(alice.queue.await(Completion.create(), Duration.ofSeconds(100)))
        .isEqualTo(CompletionQueue.Result.EMPTY);
    assertThat(provider.nowNanos - startNanos).isEqualTo(100_000_000_000L);
    assertThat(logged())
        .singleElement()
        .asString()
        .contains(
            "30 s",
            "completion queue 2",
            "receive of up to 8 bytes with tag 0x7",
            "unexpected message of 20000 bytes with tag 0x8 from pipe://0",
            "to pipe://1 (send 8) waits for a matching receive");
  }

  @Test
  void postsThatAreRefusedForLongNameTheSettingOnce() {
    Rig rig = new Rig(provider, hints -> hints.set(Setting.TRANSMIT_SLOTS, 1L));
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    alice.send(bob, 1, Bytes.zeros(20_000), "send 1");
    for (int second = 0; second < 100; second++, provider.nowNanos += 1_000_000_000) {
      assertThat(alice.endpoint.trySend(MemorySegment.NULL, alice.peer(bob), null)).isFalse();
    }
    assertThat(logged()).singleElement().asString().contains("fabric.transmit.slots");
  }

  @Test
  void injectsThatThePeerHasNoPlaceForAreNotRefusedInSilence() {
    Rig rig =
        new Rig(
            provider,
            hints ->
                hints
                    .set(Setting.UNEXPECTED_BYTES, 0L)
                    .set(Setting.UNEXPECTED_ANNOUNCEMENTS, 10L)
                    .set(Setting.TRANSMIT_SLOTS, 500L));
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    int taken = 0;
    for (int second = 0; second < 1_000; second++, provider.nowNanos += 1_000_000_000) {
      taken += alice.endpoint.tryInject(MemorySegment.NULL, alice.peer(bob)) ? 1 : 0;
      rig.runUntilIdle();
    }
    assertThat(taken).isBetween(500, 600);
    assertThat(logged())
        .singleElement()
        .asString()
        .contains("Posts have been refused for 30 s", "fabric.unexpected.announcements");
  }

  @Test
  void aReadThatThrowsLosesNoEntry() {
    Rig rig = new Rig(provider, _ -> {});
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    for (long tag = 1; tag <= 3; tag++) {
      bob.receive(tag, 0, "receive");
      assertThat(alice.endpoint.tryInjectTagged(MemorySegment.NULL, alice.peer(bob), tag)).isTrue();
    }
    provider.nics.get(bob.endpoint.address()).breakNextPoll();
    Completion[] entries = {Completion.create(), Completion.create()};
    assertThatThrownBy(() -> assertThat(alice.queue.readBatch(entries)).isZero())
        .hasMessage("broken");
    assertThat(rig.runUntilIdle())
        .containsExactly("receive tag 1", "receive tag 2", "receive tag 3");
  }

  @Test
  void closingGivesUpAfterTheLingerTimeAndSaysWhatWasLeft() {
    Rig rig = new Rig(provider, hints -> hints.set(Setting.LINGER, Setting.LINGER.defaultValue()));
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    alice.send(bob, 1, Bytes.zeros(20_000), "send 1");
    long startNanos = provider.nowNanos;
    alice.endpoint.close();
    assertThat(provider.nowNanos - startNanos).isEqualTo(5_000_000_000L);
    assertThat(logged())
        .singleElement()
        .asString()
        .contains("fabric.linger", "send of 20000 bytes");
    assertThat(rig.runUntilIdle()).isEmpty();
  }

  @Test
  void closingSaysHowManyTransmitsFailedMeanwhileAndWhy() {
    Rig rig = new Rig(provider, hints -> hints.set(Setting.LINGER, Setting.LINGER.defaultValue()));
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    alice.send(bob, 1, Bytes.zeros(20_000), "send 1");
    alice.send(bob, 2, Bytes.zeros(20_000), "send 2");
    rig.runUntilIdle();
    bob.endpoint.close();
    alice.endpoint.close();
    assertThat(logged())
        .singleElement()
        .asString()
        .contains("2 of its transmits failed", "with tag 0x1 to pipe://1", "closed its endpoint");
  }

  @Test
  void closingIsSilentAboutWhatArrivesOrWasCancelled() {
    Rig rig = new Rig(provider, hints -> hints.set(Setting.LINGER, Setting.LINGER.defaultValue()));
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    bob.receive(1, 20_000, "receive");
    alice.send(bob, 1, Bytes.zeros(20_000), "send 1");
    alice.send(bob, 2, Bytes.zeros(8), "send 2");
    MemorySegment large = MemorySegment.ofArray(new byte[20_000]);
    assertThat(alice.endpoint.trySend(large, alice.peer(bob), large)).isTrue();
    assertThat(alice.endpoint.cancel(large)).isTrue();
    alice.endpoint.close();
    bob.endpoint.close();
    assertThat(logged()).isEmpty();
  }

  @Test
  void flightRecorderSeesConnectionsStallsErrorsAndLargeTransfers(@TempDir Path folder)
      throws Exception {
    Path file = folder.resolve("run.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      Rig rig = new Rig(provider, _ -> {});
      Node alice = rig.node();
      Node bob = rig.nodeBeside(alice);
      alice.send(bob, 1, Bytes.zeros(100_001), "send 1");
      bob.receive(1, 100_000, "receive");
      rig.runUntilIdle();
      assertThat(alice.queue.await(Completion.create(), Duration.ofMinutes(1)))
          .isEqualTo(CompletionQueue.Result.EMPTY);
      recording.dump(file);
    }
    Map<String, List<RecordedEvent>> events =
        RecordingFile.readAllEvents(file).stream()
            .collect(Collectors.groupingBy(event -> event.getEventType().getName()));
    assertThat(events.get("io.jfabric.Connection"))
        .extracting(event -> event.getString("peer"))
        .containsExactly("pipe://1", "pipe://0");
    assertThat(events.get("io.jfabric.LargeTransfer"))
        .extracting(event -> event.getLong("bytes"))
        .containsExactly(100_000L, 100_000L);
    assertThat(events.get("io.jfabric.Error"))
        .extracting(event -> event.getString("code"))
        .containsExactly("ETRUNC");
    assertThat(events.get("io.jfabric.Stall"))
        .extracting(event -> event.getDuration("quiet"))
        .containsExactly(Duration.ofSeconds(30));
  }
}
