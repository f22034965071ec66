package io.jfabric.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Hints;
import io.jfabric.Setting;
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
    logger.addAppender(log);
  }

  @AfterEach
  void stopListening() {
    logger.detachAppender(log);
  }

  private List<String> logged() {
    return log.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
  }

  @Test
  void aStalledWaitSaysOnceWhatItWaitsForAndTimesOutExactlyOnTime() throws InterruptedException {
    Pipes pipes = new Pipes(provider, Hints.builder());
    pipes.receive(1, 7, 0, 8);
    pipes.send(0, 1, 8, 20_000);
    assertThat(pipes.queue.await(Completion.create(), Duration.ofSeconds(29)))
        .isEqualTo(CompletionQueue.Result.EMPTY);
    assertThat(logged()).isEmpty();

    long startNanos = provider.nowNanos;
    assertThat(pipes.queue.await(Completion.create(), Duration.ofSeconds(100)))
        .isEqualTo(CompletionQueue.Result.EMPTY);
    assertThat(provider.nowNanos - startNanos).isEqualTo(100_000_000_000L);
    assertThat(logged())
        .singleElement()
        .asString()
        .contains(
            "30 s",
            "completion queue 1",
            "receive of up to 8 bytes with tag 0x7",
            "unexpected message of 20000 bytes with tag 0x8 from pipe://0",
            "to pipe://1 (send 8) waits for a matching receive");
  }

  @Test
  void postsThatAreRefusedForLongNameTheSettingOnce() {
    Pipes pipes = new Pipes(provider, Hints.builder().set(Setting.TRANSMIT_SLOTS, 1L));
    pipes.send(0, 1, 1, 20_000);
    for (int second = 0; second < 100; second++, provider.nowNanos += 1_000_000_000) {
      assertThat(pipes.endpoints.getFirst().trySend(MemorySegment.NULL, pipes.peers.get(1), null))
          .isFalse();
    }
    assertThat(logged()).singleElement().asString().contains("fabric.transmit.slots");
  }

  @Test
  void injectsThatThePeerHasNoPlaceForAreNotRefusedInSilence() {
    Pipes pipes =
        new Pipes(
            provider,
            Hints.builder()
                .set(Setting.UNEXPECTED_BYTES, 0L)
                .set(Setting.UNEXPECTED_ANNOUNCEMENTS, 10L)
                .set(Setting.TRANSMIT_SLOTS, 500L));
    int taken = 0;
    for (int second = 0; second < 1_000; second++, provider.nowNanos += 1_000_000_000) {
      taken += pipes.endpoints.getFirst().tryInject(MemorySegment.NULL, pipes.peers.get(1)) ? 1 : 0;
      pipes.run();
    }
    assertThat(taken).isBetween(500, 600);
    assertThat(logged())
        .singleElement()
        .asString()
        .contains("Posts have been refused for 30 s", "fabric.unexpected.announcements");
  }

  @Test
  void aReadThatThrowsLosesNoEntry() {
    Pipes pipes = new Pipes(provider, Hints.builder());
    for (long tag = 1; tag <= 3; tag++) {
      pipes.receive(1, tag, 0, 0);
      assertThat(
              pipes
                  .endpoints
                  .getFirst()
                  .tryInjectTagged(MemorySegment.NULL, pipes.peers.get(1), tag))
          .isTrue();
    }
    provider.nics.get(pipes.endpoints.get(1).address()).breakNextPoll();
    Completion[] entries = {Completion.create(), Completion.create()};
    assertThatThrownBy(() -> assertThat(pipes.queue.read(entries)).isZero()).hasMessage("broken");
    assertThat(pipes.run()).containsExactly("receive tag 1", "receive tag 2", "receive tag 3");
  }

  @Test
  void closingGivesUpAfterTheLingerTimeAndSaysWhatWasLeft() {
    Pipes pipes = new Pipes(provider, Hints.builder());
    pipes.send(0, 1, 1, 20_000);
    long startNanos = provider.nowNanos;
    pipes.endpoints.getFirst().close();
    assertThat(provider.nowNanos - startNanos).isEqualTo(5_000_000_000L);
    assertThat(logged())
        .singleElement()
        .asString()
        .contains("fabric.linger", "send of 20000 bytes");
    assertThat(pipes.run()).isEmpty();
  }

  @Test
  void closingSaysHowManyTransmitsFailedMeanwhileAndWhy() {
    Pipes pipes = new Pipes(provider, Hints.builder());
    pipes.send(0, 1, 1, 20_000);
    pipes.send(0, 1, 2, 20_000);
    pipes.run();
    pipes.endpoints.get(1).close();
    pipes.endpoints.getFirst().close();
    assertThat(logged())
        .singleElement()
        .asString()
        .contains("2 of its transmits failed", "with tag 0x1 to pipe://1", "closed its endpoint");
  }

  @Test
  void closingIsSilentAboutWhatArrivesOrWasCancelled() {
    Pipes pipes = new Pipes(provider, Hints.builder());
    pipes.receive(1, 1, 0, 20_000);
    pipes.send(0, 1, 1, 20_000);
    pipes.send(0, 1, 2, 8);
    MemorySegment large = MemorySegment.ofArray(new byte[20_000]);
    assertThat(pipes.endpoints.getFirst().trySend(large, pipes.peers.get(1), large)).isTrue();
    assertThat(pipes.endpoints.getFirst().cancel(large)).isTrue();
    pipes.endpoints.getFirst().close();
    pipes.endpoints.get(1).close();
    assertThat(logged()).isEmpty();
  }

  @Test
  void flightRecorderSeesConnectionsStallsErrorsAndLargeTransfers(@TempDir Path folder)
      throws Exception {
    Path file = folder.resolve("run.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      Pipes pipes = new Pipes(provider, Hints.builder());
      pipes.send(0, 1, 1, 100_001);
      pipes.receive(1, 1, 0, 100_000);
      pipes.run();
      assertThat(pipes.queue.await(Completion.create(), Duration.ofMinutes(1)))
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
