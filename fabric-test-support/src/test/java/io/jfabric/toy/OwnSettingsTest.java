package io.jfabric.toy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.CompletionLevel;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.core.provider.TransportProvider;
import io.jfabric.core.spi.Device;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The settings that a provider from outside declares. */
class OwnSettingsTest {
  private static final Setting<Long> DEPTH = Setting.ofSize("toy.depth", 16, 1, 4096);

  private static final class Tuned extends TransportProvider {
    Tuned() {
      super("toy", "Has a setting", CompletionLevel.TRANSMIT, List.of(DEPTH));
    }

    @Override
    public Device openDevice(Hints hints) {
      return new ToyProvider().openDevice(hints);
    }
  }

  @Test
  void aDeclaredSettingIsReadAndCheckedAsAnyOther() {
    Hints plain = Hints.builder().build();
    assertThat(new Tuned().info().settings()).containsExactly(DEPTH);
    assertThat(Setting.all()).doesNotContain(DEPTH);
    assertThat(plain.get(DEPTH)).isEqualTo(16);
    assertThat(Hints.builder().set(DEPTH, 3).build().get(DEPTH)).isEqualTo(3);
    try {
      System.setProperty("fabric.toy.depth", "4k");
      assertThat(plain.get(DEPTH)).isEqualTo(4096);
      System.setProperty("fabric.toy.depth", "5k");
      assertThatThrownBy(() -> new Tuned().open(plain))
          .hasMessageContainingAll("FABRIC_TOY_DEPTH", "5k", "from 1 to 4096");
    } finally {
      System.clearProperty("fabric.toy.depth");
    }
  }

  @Test
  void aNameMustBeNewAndWellFormedAndADefaultAllowed() {
    for (String name : List.of("eager.bytes", "depth", "Toy.Depth", "toy.a b")) {
      assertThatThrownBy(() -> Setting.ofTime(name, Duration.ZERO)).hasMessageContaining(name);
    }
    assertThatThrownBy(() -> Setting.ofSize("toy.size", 0, 1, 2)).hasMessageContaining("1 to 2");
  }
}
