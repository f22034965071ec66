package io.jfabric.launch.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RankCommandTest {
  @Test
  void ranksShareTheHeapAndCollectorThreadsUnlessTheUserChose() {
    assertThat(RankCommand.defaults(4, 16, ""))
        .contains("-XX:MaxRAMPercentage=6.250000", "-XX:ParallelGCThreads=16", "-XX:+UseG1GC");
    assertThat(RankCommand.defaults(4, 0, "-XX:+UseZGC -XX:MaxRAMPercentage=20"))
        .contains("-XX:ParallelGCThreads=1")
        .noneMatch(option -> option.contains("G1") || option.contains("MaxRAM"));
  }
}
