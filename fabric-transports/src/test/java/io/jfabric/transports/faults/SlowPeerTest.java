package io.jfabric.transports.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.jfabric.Endpoint;
import io.jfabric.Hints;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Progress;
import io.jfabric.Setting;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** A peer's process is stopped, slow, or posts no receives. */
@DisabledOnOs(OS.WINDOWS)
class SlowPeerTest {
  private static final int BULK_BYTES = 8 << 20;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp", "auto"})
  void aStopLongerThanEveryTimeOutFailsNothing(String provider) throws Exception {
    Hints.Builder hints = Side.hints(provider, folder).progress(Progress.AUTO);
    if (!Child.FULL_SIZE) {
      hints.set(Setting.CONNECT_TIMEOUT, Duration.ofMillis(300));
    }
    try (Child server = new Child(provider, folder, "serve", BULK_BYTES);
        Side side = new Side(hints.build());
        Side newcomer = new Side(hints.build())) {
      long key = server.number();
      Peer peer = side.peers.insert(server.address);
      side.echo(peer, 8);
      server.signal("STOP");

      MemorySegment written = Side.message(1, BULK_BYTES);
      side.post(Operation.create().write(peer, key, 0).buffer(written));
      List<MemorySegment> echoes = new ArrayList<>();
      for (int tag = 0; tag < 100; tag++) {
        int bytes = tag == 50 ? BULK_BYTES : 10_000;
        echoes.add(MemorySegment.ofArray(new byte[bytes]));
        side.post(Operation.create().receive(peer).tag(tag).buffer(echoes.getLast()));
        side.post(Operation.create().send(peer).tag(tag).buffer(Side.message(tag, bytes)));
      }
      Peer unmet = newcomer.peers.insert(server.address);
      newcomer.post(Operation.create().send(unmet).tag(1));
      newcomer.post(Operation.create().receive(unmet).tag(1));
      Thread.sleep(Duration.ofSeconds(Child.FULL_SIZE ? 30 : 1));
      server.signal("CONT");

      assertSucceed(side, 201);
      assertSucceed(newcomer, 2);
      for (int tag = 0; tag < 100; tag++) {
        MemorySegment echo = echoes.get(tag);
        assertThat(echo.mismatch(Side.message(tag, (int) echo.byteSize()))).isNegative();
      }
      side.perform(Operation.create().read(peer, key, 0).buffer(echoes.get(50)));
      assertThat(echoes.get(50).mismatch(written)).isNegative();
    }
  }

  private static void assertSucceed(Side side, int entries) throws InterruptedException {
    for (int i = 0; i < entries; i++) {
      assertThat(side.next(Side.PATIENCE).errorMessage()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aFloodOfAReceiverWithASmallHeapStaysUnderTheCapAndIsPushedBack(String provider)
      throws Exception {
    int senders = 10;
    long capBytes = (16L << 20) + senders * (16L << 10);
    long slots = 16_384;
    long announcements = 65_536;
    long capAnnouncements = announcements + senders * 128L;
    try (Child receiver = new Child(List.of("-Xmx64m"), provider, folder, "hoard");
        Side side = new Side(Side.hints(provider, folder).build());
        Arena arena = Arena.ofShared()) {
      assertThat(receiver.answer()).isEqualTo("ready");
      Peer peer = side.peers.insert(receiver.address);
      List<Endpoint> endpoints =
          Stream.generate(() -> side.domain.endpoint().addressVector(side.peers).open())
              .limit(senders)
              .toList();
      MemorySegment message = Side.message(1, Roles.MESSAGE_BYTES);
      MemorySegment large = arena.allocate(Roles.LARGE_BYTES);
      assertThat(endpoints.getFirst().trySendTagged(large, peer, Roles.LARGE_TAG, null)).isTrue();

      // The receiver has no room for more once every sender has stayed without a slot.
      long accepted = 0;
      long[] numbers = new long[senders];
      long held = 0;
      boolean full = false;
      while (!full) {
        long before = accepted;
        for (int sender = 0; sender < senders; sender++) {
          while (endpoints.get(sender).trySendTagged(message, peer, numbers[sender], null)) {
            numbers[sender]++;
            accepted++;
          }
        }
        side.domain.progressSet().await(() -> false, Duration.ofMillis(50));
        if (accepted == before) {
          receiver.proceed();
          long heldBefore = held;
          held = receiver.number();
          long whole = accepted - senders * slots;
          full = held == heldBefore && held - whole >= announcements;
          full &=
              endpoints.stream().allMatch(each -> each.statistics().pendingTransmits() == slots);
          full &= endpoints.getFirst().statistics().bytesSent() >= Roles.LARGE_BYTES;
        }
      }
      assertThat(accepted).isBetween(senders * slots, senders * slots + capBytes / 1024);
      assertThat(held - (accepted - senders * slots)).isLessThanOrEqualTo(capAnnouncements);

      receiver.tell(accepted);
      assertThat(receiver.answer()).as("whether the receiver names the setting").isEqualTo("true");
      assertThat(receiver.number()).as("the matched transfer").isEqualTo(Roles.LARGE_BYTES);
      assertThat(receiver.number()).as("unexpected bytes").isBetween(capBytes / 2, capBytes);
      assertThat(receiver.number())
          .as("the growth of the heap")
          .isLessThan(capBytes + capAnnouncements * 400);
      while (endpoints.stream().anyMatch(each -> each.statistics().pendingTransmits() > 0)) {
        side.domain.progressSet().await(() -> false, Duration.ofMillis(10));
      }
      assertThat(receiver.number()).as("messages with the right bytes").isEqualTo(accepted);
      endpoints.forEach(Endpoint::close);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void closingWithAFullSendQueueDeliversItAllAndWakesBlockedReads(String provider)
      throws Exception {
    Hints hints =
        Side.hints(provider, folder)
            .set(Setting.TRANSMIT_SLOTS, 64L)
            .set(Setting.LINGER, Side.PATIENCE)
            .build();
    try (Side side = new Side(hints);
        Child receiver = new Child(provider, folder, "dawdle", side.endpoint.address())) {
      Peer peer = side.peers.insert(receiver.address);
      side.perform(Operation.create().receive(peer).tag(0));
      int accepted = fillSendQueue(side, peer);
      Future<?> receiving = blocked(() -> side.perform(Operation.create().receive(peer).tag(1)));
      Future<?> reading =
          blocked(
              () -> {
                while (true) {
                  side.next(Side.PATIENCE);
                }
              });

      receiver.proceed();
      side.close();

      assertThat(receiver.number()).isEqualTo(accepted);
      assertThatThrownBy(receiving::get).hasMessageContaining("closed");
      assertThatThrownBy(reading::get).hasMessageContaining("closed");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void closingGivesUpOnAStoppedReceiverAfterTheLingerTime(String provider) throws Exception {
    Hints hints =
        Side.hints(provider, folder)
            .set(Setting.TRANSMIT_SLOTS, 8L)
            .set(Setting.LINGER, Duration.ofMillis(200))
            .build();
    try (Side side = new Side(hints);
        Child receiver = new Child(provider, folder, "serve", 8)) {
      Peer peer = side.peers.insert(receiver.address);
      side.echo(peer, 8);
      receiver.signal("STOP");
      fillSendQueue(side, peer);

      Logger logger = (Logger) LoggerFactory.getLogger("io.jfabric.core.EndpointCloser");
      ListAppender<ILoggingEvent> log = new ListAppender<>();
      log.start();
      logger.setLevel(Level.WARN);
      logger.addAppender(log);
      long startNanos = System.nanoTime();
      try {
        side.endpoint.close();
      } finally {
        logger.detachAppender(log);
        logger.setLevel(null);
      }
      assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
          .isGreaterThanOrEqualTo(Duration.ofMillis(200))
          .isLessThan(Setting.LINGER.defaultValue());
      assertThat(log.list)
          .extracting(ILoggingEvent::getFormattedMessage)
          .singleElement()
          .asString()
          .contains("within 200 ms", "fabric.linger", receiver.address.toString());
    }
  }

  private static int fillSendQueue(Side side, Peer peer) {
    int accepted = 0;
    while (side.endpoint.trySendTagged(
        Side.message(accepted, accepted % 8 == 0 ? 300_000 : 5000), peer, accepted, null)) {
      accepted++;
    }
    assertThat(side.endpoint.statistics().pendingTransmits()).isGreaterThanOrEqualTo(8);
    return accepted;
  }

  private static Future<?> blocked(Callable<Object> call) throws InterruptedException {
    FutureTask<Object> task = new FutureTask<>(call);
    Thread.ofPlatform().daemon().start(task);
    Thread.sleep(100);
    assertThat(task).isNotDone();
    return task;
  }
}
