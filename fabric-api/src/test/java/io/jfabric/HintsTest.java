package io.jfabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HintsTest {
  @Test
  void aNumberNeedsNoSuffixAndIsCheckedAllTheSame() {
    assertThat(Hints.builder().set(Setting.TCP_PORT, 7000).build().get(Setting.TCP_PORT))
        .isEqualTo(7000);
    assertThatThrownBy(() -> Hints.builder().set(Setting.TCP_PORT, 70_000))
        .hasMessageContaining("65535");
  }

  @ParameterizedTest
  @CsvSource({"4096,4096", "4k,4096", "4KiB,4096", "' 1 M ',1048576", "0b,0"})
  void sizesAreReadAsPeopleWriteThem(String text, long bytes) {
    assertThat(Setting.EAGER_BYTES.parse(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({"250ms,PT0.25S", "1.5S,PT1.5S", "2m,PT2M", "0,PT0S"})
  void soAreTimes(String text, Duration time) {
    assertThat(Setting.LINGER.parse(text)).isEqualTo(time);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "2M", "1,5k", "lots", "99999999999999999999T"})
  void aBadValueIsRefusedWithTheSettingAndItsRange(String text) {
    assertThatThrownBy(() -> Setting.EAGER_BYTES.parse(text))
        .hasMessageContainingAll("FABRIC_EAGER_BYTES", text, "0 to 1048576");
  }

  @Test
  void theBuilderBeatsThePropertyWhichBeatsTheDefault() {
    Hints plain = Hints.builder().build();
    assertThat(plain.get(Setting.RECEIVE_SLOTS)).isEqualTo(65_536);
    System.setProperty("fabric.receive.slots", "1k");
    try {
      assertThat(plain.get(Setting.RECEIVE_SLOTS)).isEqualTo(1024);
      assertThat(
              plain.toBuilder().set(Setting.RECEIVE_SLOTS, 7L).build().get(Setting.RECEIVE_SLOTS))
          .isEqualTo(7);
    } finally {
      System.clearProperty("fabric.receive.slots");
    }
  }

  @Test
  void automaticProgressNeedsSafeThreading() {
    assertThatThrownBy(
            () -> Hints.builder().threading(Threading.DOMAIN).progress(Progress.AUTO).build())
        .hasMessageContaining("Threading.SAFE");
  }
}
