package io.jfabric.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import org.junit.jupiter.api.Test;

class BufferLimitTest {
  @Test
  void runHasFourGibibytesOfBuffers() {
    try (Run run = new Run(Job.current(), Fabric::open, Hints.builder().build())) {
      for (int i = 0; i < 4; i++) {
        run.charge(1 << 30);
      }
      assertThatThrownBy(() -> run.charge(1))
          .hasMessageContainingAll("4294967297", "4294967296", "shorten");
    }
  }
}
