package io.jfabric.transports.local;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CooperativeCopyTest {
  private static final int BYTES = (1 << 20) + 13;

  private final SplittableRandom random = new SplittableRandom(1);
  private final MemorySegment source = randomBytes(BYTES + 100);
  private final MemorySegment target = MemorySegment.ofArray(new byte[BYTES + 100]);

  /** What the sender does once the copy has been offered, before the receiver starts. */
  private Runnable sender = () -> {};

  private final CooperativeCopy copy = new CooperativeCopy(() -> sender.run());

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 1000})
  void exactlyTheBytesArriveHoweverOftenTheSenderPolls(int polls) {
    int[] pieces = {0};
    sender =
        () -> {
          for (int i = 0; i < polls; i++) {
            pieces[0] += copy.help();
          }
        };

    copy.copy(source, 7, target, 21, BYTES);

    MemorySegment expected = MemorySegment.ofArray(new byte[BYTES + 100]);
    MemorySegment.copy(source, 7, expected, 21, BYTES);
    assertThat(target.mismatch(expected)).isEqualTo(-1);
    assertThat(pieces[0]).isBetween(Math.min(polls, 4), polls);
    assertThat(copy.help()).isZero();
  }

  @Test
  void aSecondReceiverCopiesAlone() {
    MemorySegment otherSource = randomBytes(BYTES);
    MemorySegment otherTarget = MemorySegment.ofArray(new byte[BYTES]);
    sender =
        () -> {
          copy.copy(otherSource, 0, otherTarget, 0, BYTES);
          assertThat(copy.help()).isOne();
        };

    copy.copy(source, 0, target, 0, source.byteSize());

    assertThat(target.mismatch(source)).isEqualTo(-1);
    assertThat(otherTarget.mismatch(otherSource)).isEqualTo(-1);
  }

  @Test
  void overlappingBytesAreReadBeforeTheyAreWritten() {
    MemorySegment before = MemorySegment.ofArray(source.asSlice(0, BYTES).toArray(JAVA_BYTE));

    copy.copy(source, 0, source, 100, BYTES);

    assertThat(source.asSlice(100).mismatch(before)).isEqualTo(-1);
  }

  @Test
  void aPieceThatTheSenderCannotCopyIsNotLost() {
    try (Arena receivers = Arena.ofConfined()) {
      MemorySegment confined = receivers.allocate(source.byteSize());
      sender = () -> assertThat(helpOnAnotherThread()).isOne();

      copy.copy(source, 0, confined, 0, source.byteSize());

      assertThat(confined.mismatch(source)).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1000})
  @SuppressWarnings("MustBeClosedChecker") // The sender closes it.
  void aClosedArenaFailsTheReceiverAloneAndOnlyThatCopy(int polls) {
    Arena arena = Arena.ofShared();
    MemorySegment closing = arena.allocate(BYTES);
    sender =
        () -> {
          arena.close();
          for (int i = 0; i < polls; i++) {
            copy.help();
          }
        };

    assertThatIllegalStateException().isThrownBy(() -> copy.copy(closing, 0, target, 0, BYTES));

    assertThat(copy.help()).isZero();
    sender = () -> assertThat(copy.help()).isOne();
    copy.copy(source, 0, target, 0, source.byteSize());
    assertThat(target.mismatch(source)).isEqualTo(-1);
  }

  @Test
  void everyByteIsThereWhenTheCopyReturns() throws InterruptedException {
    AtomicBoolean over = new AtomicBoolean();
    Thread polling =
        Thread.ofPlatform()
            .start(
                () -> {
                  while (!over.get()) {
                    copy.help();
                  }
                });
    try {
      for (int round = 0; round < 1000; round++) {
        long bytes = random.nextLong(CooperativeCopy.MIN_BYTES, BYTES);
        long from = random.nextLong(100);
        copy.copy(source, from, target, 0, bytes);
        // The sender's last piece lies near the middle.
        long middle = bytes / 3;
        assertThat(
                MemorySegment.mismatch(target, middle, bytes, source, from + middle, from + bytes))
            .isEqualTo(-1);
        assertThat(MemorySegment.mismatch(target, 0, middle, source, from, from + middle))
            .isEqualTo(-1);
      }
    } finally {
      over.set(true);
      polling.join();
    }
  }

  private int helpOnAnotherThread() {
    return CompletableFuture.supplyAsync(copy::help, Thread.ofPlatform()::start).join();
  }

  private MemorySegment randomBytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return MemorySegment.ofArray(bytes);
  }
}
