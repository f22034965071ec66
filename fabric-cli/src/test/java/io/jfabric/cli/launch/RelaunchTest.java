package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RelaunchTest {
  private static final List<String> OWN =
      List.of("-XX:+UseParallelGC", "-XX:+UseCompactObjectHeaders", "-agentlib:jdwp=address=5005");

  @Test
  void tuningIsPassedOnButAgentsAreNot() {
    assertThat(Relaunch.inherited(OWN, List.of("-Xmx2g")))
        .containsExactly("-XX:+UseParallelGC", "-XX:+UseCompactObjectHeaders");
  }

  @Test
  void theUsersCollectorReplacesOurs() {
    for (String option : List.of("-XX:+UseZGC", "@options.txt")) {
      assertThat(Relaunch.inherited(OWN, List.of(option)))
          .containsExactly("-XX:+UseCompactObjectHeaders");
    }
  }
}
