package io.jfabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BitmaskTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 7, 8, 9, 63, 64, 65, 127, 128, 1001})
  void agreesWithABitSetAndShowsNoPadding(int size) {
    Bitmask mask = Bitmask.ofSize(size);
    BitSet model = new BitSet();
    SplittableRandom random = new SplittableRandom(size);
    for (int step = 0; step < 2_000; step++) {
      int index = random.nextInt(size);
      switch (random.nextInt(40)) {
        case 0 -> {
          mask.setAll();
          model.set(0, size);
        }
        case 1 -> {
          byte[] bytes = new byte[mask.byteSize()];
          random.nextBytes(bytes);
          mask.and(Bitmask.fromBytes(size, bytes));
          model.and(BitSet.valueOf(bytes));
        }
        case 2, 3, 4, 5 -> {
          mask.set(index);
          model.set(index);
        }
        default -> {
          mask.unset(index);
          model.clear(index);
        }
      }
      assertThat(mask.test(index)).isEqualTo(model.get(index));
      assertThat(mask.lowestSetBit()).isEqualTo(model.nextSetBit(0));
      assertThat(mask.count()).isEqualTo(model.cardinality());
      assertThat(mask.toBytes()).isEqualTo(Arrays.copyOf(model.toByteArray(), (size + 7) / 8));
      assertThat(Bitmask.fromBytes(size, mask.toBytes()))
          .isEqualTo(mask)
          .hasSameHashCodeAs(mask.copy());
    }
  }

  @Test
  void paddingBitsInBytesAreIgnored() {
    Bitmask mask = Bitmask.fromBytes(9, new byte[] {0, (byte) 0xFE});
    assertThat(mask.lowestSetBit()).isEqualTo(-1);
    assertThat(mask).isEqualTo(Bitmask.ofSize(9));
  }

  @Test
  void aMaskOfNoBitsHasDefinedAnswers() {
    Bitmask mask = Bitmask.ofSize(0);
    mask.setAll();
    assertThat(mask.lowestSetBit()).isEqualTo(-1);
    assertThat(mask.toBytes()).isEmpty();
  }

  @Test
  void whatIsOutsideTheMaskIsRefused() {
    Bitmask mask = Bitmask.ofSize(10);
    assertThatThrownBy(() -> mask.set(10))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageContaining("bit 10");
    assertThatThrownBy(() -> mask.unset(-1)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> mask.test(10)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> mask.and(Bitmask.ofSize(11))).hasMessageContainingAll("10", "11");
    assertThatThrownBy(() -> Bitmask.fromBytes(10, new byte[3]))
        .hasMessageContaining("2 bytes, not 3");
    assertThatThrownBy(() -> Bitmask.ofSize(-1)).hasMessageContaining("-1");
  }
}
