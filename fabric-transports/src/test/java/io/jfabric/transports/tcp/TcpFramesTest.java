package io.jfabric.transports.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.Link.Outcome;
import io.jfabric.transports.Contact;
import io.jfabric.transports.Host;
import io.jfabric.transports.Station;
import io.jfabric.transports.Stations;
import io.jfabric.transports.Stations.Pair;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TcpFramesTest {
  @RegisterExtension final Stations stations = new Stations(new TcpProvider());

  @Test
  void framesOfEverySizeArriveWholeAndInOrderBothWays() {
    Pair pair = stations.pair();
    SplittableRandom random = new SplittableRandom(1);
    int most = pair.toBob().link.maxPayloadBytes();
    for (int i = 0; i < 3000; i++) {
      Contact from = random.nextBoolean() ? pair.toBob() : pair.toAlice();
      int bytes = i % 100 == 0 ? most : random.nextInt(1 << random.nextInt(17));
      boolean urgent = random.nextInt(8) == 0;
      stations.until(() -> from.send(bytes, urgent) != Outcome.REFUSED);
    }
    stations.until(() -> pair.toBob().received.size() + pair.toAlice().received.size() == 3001);
    pair.toAlice().assertReceivedInOrder(pair.toBob().sent);
    pair.toBob().assertReceivedInOrder(pair.toAlice().sent);
  }

  @Test
  void urgentFrameArrivesWithNoFurtherCallOfItsSender() {
    Pair pair = stations.pair();
    assertThat(pair.toBob().send(8, false)).isEqualTo(Outcome.ACCEPTED);
    assertThat(pair.toBob().send(8, true)).isEqualTo(Outcome.TRANSMITTED);
    stations.until(() -> pair.toAlice().received.size() == 3, pair.bob());
  }

  @Test
  void ordinaryFramesLeaveTogetherAndOnlyThenAreReported() {
    Pair pair = stations.pair();
    for (int i = 0; i < 64; i++) {
      assertThat(pair.toBob().send(8, false)).isEqualTo(Outcome.ACCEPTED);
    }
    pair.bob().poll();
    assertThat(pair.toAlice().received).hasSize(1);
    assertThat(pair.toBob().transmitted).isLessThanOrEqualTo(1);
    assertThat(pair.alice().nic.isDrained()).isFalse();

    assertThat(pair.alice().poll()).isPositive();
    assertThat(pair.toBob().transmitted).isEqualTo(65);
    assertThat(pair.alice().nic.isDrained()).isTrue();
    stations.until(() -> pair.toAlice().received.size() == 65, pair.bob());
  }

  @Test
  void answerFromACallbackLeavesByTheEndOfThatPoll() {
    Pair pair = stations.pair();
    pair.toAlice().afterFrame = () -> pair.toAlice().send(8, true);
    stations.send(pair.toBob(), 8);
    stations.until(() -> pair.toAlice().received.size() == 2, pair.bob());
    stations.until(() -> pair.toBob().received.size() == 1, pair.alice());
  }

  @Test
  void fullLinkRefusesFramesAndRoomWakesItsSleeper() throws Exception {
    Pair pair = stations.pair();
    long whole = pair.toBob().flood();
    assertThat(pair.toBob().send(8, true)).isEqualTo(Outcome.REFUSED);
    assertThat(pair.toBob().sent).isEqualTo(whole + 1);

    var sender =
        CompletableFuture.runAsync(
            () -> pair.alice().sleepUntil(() -> pair.toBob().transmitted == whole + 1));
    stations.until(() -> pair.toAlice().received.size() == whole + 1, pair.bob());
    sender.get();
    pair.toAlice().assertReceivedInOrder(whole + 1);
    assertThat(pair.toBob().send(8, true)).isEqualTo(Outcome.TRANSMITTED);
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true", "false,false"})
  void bulkBytesArriveBetweenFrames(boolean fromNative, boolean intoNative) {
    int words = 3_000_001;
    long bytes = 8L * words - 3;
    try (Arena arena = Arena.ofShared()) {
      MemorySegment source = segment(arena, fromNative, words);
      source.copyFrom(Contact.pattern(7, 8 * words));
      Pair pair = stations.pair();
      Contact sink = pair.toAlice();
      sink.bulkTarget = segment(arena, intoNative, words);
      long[] pushed = {0};
      while (pushed[0] < bytes) {
        // The receiver reads only when the sender is stuck, so that some pieces fit only in part.
        stations.until(
            () -> {
              long taken =
                  pair.toBob().link.bulkLane().push(5, source, 3 + pushed[0], bytes - pushed[0]);
              pushed[0] += taken;
              return taken > 0;
            });
        pair.toBob().send(100, false);
      }
      MemorySegment expected = MemorySegment.ofArray(source.asSlice(3).toArray(JAVA_BYTE));
      source.fill((byte) 0);
      stations.until(() -> sink.bulkBytes == bytes && sink.received.size() == pair.toBob().sent);
      assertThat(sink.bulkTarget.asSlice(0, bytes).mismatch(expected)).isEqualTo(-1);
      sink.assertReceivedInOrder(pair.toBob().sent);
    }
  }

  private static MemorySegment segment(Arena arena, boolean isNative, int words) {
    return isNative ? arena.allocate(8L * words) : MemorySegment.ofArray(new double[words]);
  }

  @Test
  void bulkBytesPastTwoGibibytesOfASegmentAreFound(@TempDir Path folder) throws IOException {
    long offset = (3L << 30) - 1000;
    try (Arena arena = Arena.ofShared();
        var file = new RandomAccessFile(folder.resolve("sparse").toFile(), "rw")) {
      MemorySegment source =
          file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4L << 30, arena);
      source.asSlice(offset).copyFrom(Contact.pattern(1, 100_000));
      Pair pair = stations.pair();
      pair.toAlice().bulkTarget = arena.allocate(100_000);
      assertThat(pair.toBob().link.bulkLane().push(1, source, offset, 100_000)).isEqualTo(100_000);
      stations.until(() -> pair.toAlice().bulkBytes == 100_000);
      assertThat(pair.toAlice().bulkTarget.mismatch(Contact.pattern(1, 100_000))).isEqualTo(-1);
    }
  }

  @Test
  void skippedPieceIsReportedAndLeavesItsBufferFree() {
    Pair pair = stations.pair();
    MemorySegment source = Arena.ofAuto().allocate(300_000);
    assertThat(pair.toBob().link.bulkLane().push(1, source, 0, 300_000)).isEqualTo(300_000);
    WeakReference<MemorySegment> sent = new WeakReference<>(source);
    source = null;
    stations.until(() -> pair.toBob().transmitted == 2);
    stations.send(pair.toBob(), 8);
    stations.until(() -> pair.toAlice().received.size() == 2);
    assertThat(pair.toAlice().bulkBytes).isEqualTo(300_000);
    System.gc();
    assertThat(sent.get()).isNull();
  }

  @Test
  void closedArenaThrowsAndLeavesTheLinkWhole() {
    Pair pair = stations.pair();
    Link link = pair.toBob().link;
    MemorySegment gone;
    try (Arena arena = Arena.ofShared()) {
      gone = arena.allocate(1 << 20);
    }
    assertThatThrownBy(() -> link.send(new long[1], 1, gone, 0, 8, true))
        .isInstanceOf(IllegalStateException.class);
    for (long bytes : new long[] {100, 1 << 20}) {
      assertThatThrownBy(() -> link.bulkLane().push(1, gone, 0, bytes))
          .isInstanceOf(IllegalStateException.class);
    }
    stations.send(pair.toBob(), 8);
    stations.until(() -> pair.toAlice().received.size() == 2);
    pair.toAlice().assertReceivedInOrder(2);
    assertThat(pair.toAlice().bulkBytes).isZero();
  }

  @Test
  void handlerThatClosesItsLinkHearsNoMoreAndKeepsItsPayload() {
    Pair pair = stations.pair();
    Pair other = stations.connect(pair.bob(), stations.open());
    pair.toAlice().afterFrame =
        () -> {
          pair.toAlice().link.close();
          other.toBob().send(4000, false);
        };
    pair.toBob().send(1000, false);
    pair.toBob().send(1000, true);
    stations.until(pair.toBob()::isDown);
    pair.toAlice().assertReceivedInOrder(2);
    assertThat(pair.toAlice().isDown()).isFalse();
  }

  @Test
  void manyPeersAreHeardWhetherTheyAreBusyOrLongSilent() {
    Station hub = stations.open();
    List<Pair> pairs =
        Stream.generate(() -> stations.connect(stations.open(), hub)).limit(40).toList();
    for (int talkers : new int[] {40, 1, 3, 4, 40, 2}) {
      stations.pollFor(Duration.ofMillis(60));
      for (int round = 0; round < 20; round++) {
        for (Pair pair : pairs.subList(0, talkers)) {
          stations.send(pair.toBob(), 8);
          pair.toAlice().send(8, false);
        }
        hub.sleepUntil(
            () -> pairs.stream().allMatch(p -> p.toAlice().received.size() == p.toBob().sent));
      }
    }
    stations.until(
        () -> pairs.stream().allMatch(p -> p.toBob().received.size() == p.toAlice().sent));
    pairs.forEach(pair -> pair.toBob().assertReceivedInOrder(pair.toAlice().sent));
  }

  @Test
  void pollReadsNoSocketOnceItsPeersAreSilent() throws IOException {
    Pair pair = stations.pair();
    stations.pollFor(Duration.ofMillis(50));
    IntStream.range(0, 200).forEach(i -> pair.bob().poll());
    long before = Host.readCalls();
    IntStream.range(0, 10_000).forEach(i -> pair.bob().poll());
    assertThat(Host.readCalls() - before).isLessThan(100);
    stations.send(pair.toBob(), 8);
    stations.until(() -> pair.toAlice().received.size() == 2, pair.bob());
  }

  @Test
  void idleStationSleepsItsWholeTime() {
    Pair pair = stations.pair();
    int rounds = 0;
    for (long start = System.nanoTime(); System.nanoTime() - start < 300_000_000; rounds++) {
      pair.bob().pollOrSleep(100_000_000);
    }
    assertThat(rounds).isLessThan(10);
  }

  @Test
  void wakeIsRememberedAcrossPollsAndHarmlessAfterTheClose() {
    Station station = stations.pair().bob();
    station.device.wake();
    IntStream.range(0, 200).forEach(i -> station.poll());
    station.device.prepareSleep();
    station.device.sleep(Long.MAX_VALUE);
    station.device.finishSleep();
    station.close();
    assertThatCode(station.device::wake).doesNotThrowAnyException();
  }

  @Test
  void interruptEndsASleepAndClosesNothing() {
    Thread.currentThread().interrupt();
    try {
      Pair pair = stations.pair();
      pair.bob().pollOrSleep(Long.MAX_VALUE);
      stations.send(pair.toAlice(), 8);
      pair.bob().close();
      stations.until(pair.toBob()::isDown);
      pair.toBob().assertReceivedInOrder(1);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }
}
