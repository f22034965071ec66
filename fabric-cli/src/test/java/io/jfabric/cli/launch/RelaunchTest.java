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

  @Test
  void hugePagesGoWithOurCollector() {
    List<String> own = List.of("-XX:+UseTransparentHugePages");
    assertThat(Relaunch.inherited(own, List.of("-Xmx2g"))).isEqualTo(own);
    assertThat(Relaunch.inherited(own, List.of("-XX:+UseZGC"))).isEmpty();
  }

  @Test
  void theCacheStaysSilentAndYieldsToTheUsersOwn() {
    List<String> own = List.of("-XX:AOTCache=ours", "-Xlog:aot*=off,cds*=off");
    assertThat(Relaunch.inherited(own, List.of("-Xmx64g"))).isEqualTo(own);
    assertThat(Relaunch.inherited(own, List.of("-Xshare:off"))).doesNotContain("-XX:AOTCache=ours");
  }
}
