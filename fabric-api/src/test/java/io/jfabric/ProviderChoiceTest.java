package io.jfabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProviderChoiceTest {
  private static final Hints ANY = Hints.builder().build();

  private record Fake(
      String name,
      Set<Capability> capabilities,
      boolean runsCurrentThread,
      String description,
      Set<EndpointType> endpointTypes,
      int maxInjectBytes,
      long maxMessageBytes,
      int maxDatagramBytes,
      int maxBuffers,
      int maxPrivateDataBytes)
      implements FabricProvider, ProviderInfo {
    Fake(String name, boolean runsCurrentThread) {
      this(
          name,
          Set.of(Capability.MESSAGE, Capability.TAGGED),
          runsCurrentThread,
          "",
          Set.of(EndpointType.RELIABLE),
          0,
          0,
          0,
          0,
          0);
    }

    @Override
    public ProviderInfo info() {
      return this;
    }

    @Override
    public Fabric open(Hints hints) {
      throw new UnsupportedOperationException();
    }
  }

  private static Providers providers(String... names) {
    return new Providers(
        Stream.of(names)
            .<FabricProvider>map(name -> new Fake(name.replace("*", ""), name.endsWith("*")))
            .toList());
  }

  @Test
  void hintsBeatTheSimulationWhichBeatsTheSettingWhichBeatsTheDefaults() {
    Hints configured = Hints.builder().set(Setting.PROVIDER, "TCP").build();
    Providers inSimulation = providers("auto", "shm", "tcp", "gni-sim*");
    assertThat(inSimulation.choose(configured.toBuilder().provider("Shm").build()).info().name())
        .isEqualTo("shm");
    assertThat(inSimulation.choose(configured).info().name()).isEqualTo("gni-sim");
    assertThat(providers("auto", "tcp", "gni-sim").choose(configured).info().name())
        .isEqualTo("tcp");
    assertThat(providers("shm", "auto", "gni-sim").choose(ANY).info().name()).isEqualTo("auto");
    assertThat(providers("gni-sim").choose(ANY).info().name()).isEqualTo("gni-sim");
  }

  @Test
  void anEmptyAnswerIsExplained() {
    assertThat(
            providers("shm").query(Hints.builder().capabilities(Capability.RMA).build()).reasons())
        .containsExactly("shm lacks [RMA]");
    assertThat(providers().query(ANY).reasons())
        .singleElement()
        .asString()
        .contains("fabric-transports");
    assertThatThrownBy(() -> providers("shm").choose(Hints.builder().provider("verbs").build()))
        .hasFieldOrPropertyWithValue("code", ErrorCode.ENODATA)
        .hasMessageContainingAll("verbs", "[shm]");
  }
}
