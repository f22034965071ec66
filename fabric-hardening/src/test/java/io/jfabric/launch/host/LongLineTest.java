package io.jfabric.launch.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LongLineTest {
  @Test
  void lineOfMoreThanSixteenMebibytesIsPassedOnInPieces() throws Exception {
    List<Integer> pieces = new ArrayList<>();
    var lines = new LineBuffer((_, bytes) -> pieces.add(bytes.length), 0, false);
    for (int mebibyte = 0; mebibyte < 17; mebibyte++) {
      lines.write(new byte[1 << 20]);
    }
    lines.passOn();
    assertThat(pieces).containsExactly(16 << 20, 1 << 20);
  }
}
