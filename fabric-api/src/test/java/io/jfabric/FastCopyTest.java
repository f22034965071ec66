package io.jfabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.internal.FastCopy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FastCopyTest {
  private static List<MemorySegment> everyKind() {
    return List.of(
        Arena.ofAuto().allocate(96),
        MemorySegment.ofArray(new byte[96]),
        MemorySegment.ofArray(new short[48]),
        MemorySegment.ofArray(new int[24]),
        MemorySegment.ofArray(new long[12]),
        MemorySegment.ofArray(new double[12]));
  }

  @Test
  void copiesExactlyItsRangeBetweenAllKindsOfSegment() {
    byte[] pattern = new byte[96];
    new SplittableRandom(1).nextBytes(pattern);
    for (MemorySegment source : everyKind()) {
      source.copyFrom(MemorySegment.ofArray(pattern));
      for (MemorySegment target : everyKind()) {
        for (int bytes = 0; bytes <= 70; bytes++) {
          byte[] expected = new byte[96];
          System.arraycopy(pattern, 3, expected, 5, bytes);
          FastCopy.copy(source, 3, target.fill((byte) 0), 5, bytes);
          assertThat(target.toArray(JAVA_BYTE)).isEqualTo(expected);
        }
      }
    }
  }
}
