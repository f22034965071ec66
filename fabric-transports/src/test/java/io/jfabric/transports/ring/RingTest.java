package io.jfabric.transports.ring;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.ErrorCode;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.LinkHandler;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RingTest {
  private static final int RING_BYTES = 4096;

  private final MemorySegment control = Arena.ofAuto().allocate(Ring.CONTROL_BYTES, 64);
  private final MemorySegment frames = Arena.ofAuto().allocate(RING_BYTES, 64);
  private final RingWriter writer = new RingWriter(control, frames);
  private final RingReader reader = new RingReader(control, frames);
  private final ArrayDeque<String> delivered = new ArrayDeque<>();

  private final LinkHandler handler =
      new LinkHandler() {
        @Override
        public void onFrame(
            long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
          delivered.add(describe(header, headerWords, payload.asSlice(offset, bytes)));
        }

        @Override
        public void onBulk(long transferId, BulkPiece piece) {}

        @Override
        public void onTransmitted(long count) {}

        @Override
        public void onDown(ErrorCode code, String reason) {}
      };

  private static String describe(long[] header, int words, MemorySegment payload) {
    return Arrays.toString(Arrays.copyOf(header, words))
        + HexFormat.of().formatHex(payload.toArray(JAVA_BYTE));
  }

  private void drain() {
    for (long marker = reader.nextMarker(); marker != 0; marker = reader.nextMarker()) {
      assertThat(reader.deliver(marker, handler)).isTrue();
      if (reader.owesRoom()) {
        reader.publishConsumed();
      }
    }
  }

  @Test
  void framesComeOutAsTheyWentInAndAnEmptyRingTakesAnyFrame() {
    SplittableRandom random = new SplittableRandom(5);
    List<String> written = new ArrayList<>();
    for (int i = 0; i < 5_000; i++) {
      long[] header = random.longs(8).toArray();
      int words = random.nextInt(1, 9);
      byte[] bytes = new byte[random.nextInt(random.nextBoolean() ? 50 : RING_BYTES / 4 + 1)];
      random.nextBytes(bytes);
      MemorySegment payload = MemorySegment.ofArray(bytes);
      if (!writer.tryWrite(header, words, payload, 0, bytes.length)) {
        drain();
        assertThat(writer.tryWrite(header, words, payload, 0, bytes.length)).isTrue();
      }
      written.add(describe(header, words, payload));
    }
    drain();
    assertThat(delivered).containsExactlyElementsOf(written);
  }

  @Test
  void claimingAndClearingLinesAtAnyMomentHarmsNoFrame() {
    SplittableRandom random = new SplittableRandom(6);
    List<String> written = new ArrayList<>();
    int claims = 0;
    while (written.size() < 5_000) {
      long marker = reader.nextMarker();
      control.set(JAVA_LONG, Ring.CLEARS, random.nextInt(2));
      int turn = random.nextInt(3);
      if (turn == 0 && writer.mayClaim()) {
        writer.claimSome();
        claims++;
      } else if (turn == 1 && marker != 0) {
        assertThat(reader.deliver(marker, handler)).isTrue();

        reader.publishConsumed();
      } else if (turn == 2) {
        long[] header = random.longs(2).toArray();
        byte[] bytes = new byte[random.nextInt(random.nextBoolean() ? 50 : RING_BYTES / 3)];
        random.nextBytes(bytes);
        MemorySegment payload = MemorySegment.ofArray(bytes);
        if (writer.tryWrite(header, 2, payload, 0, bytes.length)) {
          written.add(describe(header, 2, payload));
        }
      }
    }
    drain();
    assertThat(claims).isGreaterThan(1_000);
    assertThat(delivered).containsExactlyElementsOf(written);
  }

  @Test
  void aReaderThatIsAskedToClearsLongPayloadsAndNoLaterFrame() {
    byte[] bytes = new byte[ClearingPolicy.MIN_FRAME_BYTES + 1];
    Arrays.fill(bytes, (byte) 1);
    MemorySegment payload = MemorySegment.ofArray(bytes);
    assertThat(writer.tryWrite(7, 8, payload, 0, bytes.length)).isTrue();
    assertThat(writer.tryWrite(7, 8, payload, 0, 8)).isTrue();
    control.set(JAVA_LONG, Ring.CLEARS, 1);

    drain();

    long[] header = {7, 8};
    assertThat(delivered)
        .containsExactly(describe(header, 2, payload), describe(header, 2, payload.asSlice(0, 8)));
    assertThat(frames.asSlice(Ring.LINE_BYTES, bytes.length).toArray(JAVA_BYTE)).containsOnly(0);
  }

  @Test
  void theWriterOfLongFramesAsksForClearingToTryIt() {
    MemorySegment payload = MemorySegment.ofArray(new byte[ClearingPolicy.MIN_FRAME_BYTES]);
    while (control.get(JAVA_LONG, Ring.CLEARS) == 0) {
      assertThat(writer.position).isLessThan(8 * RING_BYTES);
      assertThat(writer.tryWrite(7, 8, payload, 0, ClearingPolicy.MIN_FRAME_BYTES)).isTrue();
      drain();
    }
  }

  @Test
  void aPayloadThatLooksLikeNextLapsMarkerIsNotTakenForAFrame() {
    long[] forged = new long[120];
    forged[0] = Ring.marker(RING_BYTES + Ring.LINE_BYTES, 1, 0);
    assertThat(writer.tryWrite(new long[1], 1, MemorySegment.ofArray(forged), 0, 960)).isTrue();
    assertThat(frames.get(JAVA_LONG, Ring.LINE_BYTES)).isEqualTo(forged[0]);
    int written = 1;
    for (; writer.position < RING_BYTES + Ring.LINE_BYTES; written++) {
      drain();
      assertThat(writer.tryWrite(new long[1], 1, MemorySegment.NULL, 0, 0)).isTrue();
    }
    drain();
    assertThat(delivered).hasSize(written);
  }

  @Test
  void aMarkerThatLeavesTheRingIsRefused() {
    assertThat(reader.deliver(Ring.marker(0, 1, RING_BYTES), handler)).isFalse();
    assertThat(reader.deliver(Ring.marker(0, 9, 0), handler)).isFalse();
    assertThat(reader.deliver(Ring.marker(0, 0, RING_BYTES), handler)).isFalse();
    assertThat(delivered).isEmpty();
  }
}
