package io.jfabric.transports.ring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a model of a ring, whose lines cost by what the reader did to them a lap before. */
class ClearingPolicyTest {
  private static final int FRAME_BYTES = 16 << 10;
  private static final int FRAMES_PER_LAP = 16;
  private static final int LAPS = 20 * ClearingPolicy.CLEARED_LAPS;

  private final ClearingPolicy policy = new ClearingPolicy(FRAMES_PER_LAP * FRAME_BYTES);
  private final boolean[] cleared = new boolean[FRAMES_PER_LAP];
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @CsvSource({"2300, 550", "9000, 1200"})
  void clearsWhereThatSpeedsTheWriterUp(long plainNanos, long clearedNanos) {
    assertThat(clearedShare(16, plainNanos, clearedNanos)).isGreaterThan(0.75);
    assertThat(clearedShare(LAPS, plainNanos, clearedNanos)).isGreaterThan(0.98);
  }

  @ParameterizedTest
  @CsvSource({"700, 550", "1200, 1200", "1200, 2400"})
  void elsewhereOnlyTriesIt(long plainNanos, long clearedNanos) {
    assertThat(clearedShare(LAPS, plainNanos, clearedNanos)).isBetween(0.01, 0.05);
  }

  @Test
  void followsThreadsThatMove() {
    assertThat(clearedShare(LAPS, 9000, 1200)).isGreaterThan(0.95);
    assertThat(clearedShare(LAPS, 700, 700)).isLessThan(0.1);
    assertThat(clearedShare(LAPS, 9000, 1200)).isGreaterThan(0.95);
  }

  /** One copy in fifty loses its core for a time slice. */
  private double clearedShare(int laps, long plainNanos, long clearedNanos) {
    int clearedFrames = 0;
    for (int frame = 0; frame < laps * FRAMES_PER_LAP; frame++) {
      int place = frame % FRAMES_PER_LAP;
      if (policy.timesFrame(FRAME_BYTES)) {
        long pauseNanos = random.nextInt(50) == 0 ? 4_000_000 : 0;
        policy.noteCopy(FRAME_BYTES, pauseNanos + (cleared[place] ? clearedNanos : plainNanos));
      }
      cleared[place] = policy.clears();
      clearedFrames += cleared[place] ? 1 : 0;
    }
    return (double) clearedFrames / (laps * FRAMES_PER_LAP);
  }
}
