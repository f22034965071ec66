package io.jfabric.core.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class HeaderTest {
  /** A change here needs a new frame version. */
  @Test
  void theLayoutIsPinned() {
    Header header = new Header().done(7, Status.OUT_OF_RANGE, 9);
    assertThat(Arrays.copyOf(header.words(), header.wordCount()))
        .containsExactly(0x04_00_05_02L, 7, 9);
    header
        .start(FrameKind.ATOMIC, Header.HAS_DATA)
        .field(0, AtomicForm.COMPARE)
        .field(1, AtomicOperator.MASKED_SWAP)
        .field(2, AtomicType.UINT64);
    assertThat(header.words()[0]).isEqualTo(0x07_12_02_02_0B_02L);
  }
}
