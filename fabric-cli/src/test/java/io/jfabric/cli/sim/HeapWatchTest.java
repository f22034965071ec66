package io.jfabric.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.api.Test;

class HeapWatchTest {
  @Test
  void knowsAFullHeapThatFailedBothABlockAndItsClose() {
    OutOfMemoryError full = new OutOfMemoryError("Java heap space");
    AutoCloseable resource =
        () -> {
          throw full;
        };
    Throwable thrown =
        catchThrowable(
            () -> {
              try (resource) {
                throw full;
              }
            });
    assertThat(thrown).isInstanceOf(IllegalArgumentException.class);
    assertThat(HeapWatch.isCauseOf(thrown)).isTrue();
  }

  @Test
  void blamesTheHeapForNothingElse() {
    assertThat(HeapWatch.isCauseOf(new OutOfMemoryError("Metaspace"))).isFalse();
    assertThat(HeapWatch.isCauseOf(new OutOfMemoryError())).isFalse();
    assertThat(HeapWatch.isCauseOf(new IllegalStateException("Java heap space"))).isFalse();
  }
}
