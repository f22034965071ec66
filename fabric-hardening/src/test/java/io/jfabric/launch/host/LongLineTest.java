package io.jfabric.launch.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LongLineTest {
  @Test
  void lineOfMoreThanSixteenMebibytesIsPassedOnInPieces() {
    List<Integer> pieces = new ArrayList<>();
    new LinePump(
            new ByteArrayInputStream(new byte[17 << 20]),
            (_, bytes) -> pieces.add(bytes.length),
            0,
            "")
        .run();
    assertThat(pieces).containsExactly(16 << 20, 1 << 20);
  }
}
