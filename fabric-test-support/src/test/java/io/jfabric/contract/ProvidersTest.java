package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.ProviderInfo;
import org.junit.jupiter.api.Test;

class ProvidersTest {
  @Test
  void theSuiteRunsOnExactlyTheInstalledProviders() {
    assertThat(Fabric.query(Hints.builder().build()).matches())
        .extracting(ProviderInfo::name)
        .containsExactlyInAnyOrderElementsOf(Rig.providers().toList());
  }
}
