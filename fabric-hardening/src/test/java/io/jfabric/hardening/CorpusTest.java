package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the committed inputs, among them every one that has found a fault. */
class CorpusTest {
  static Set<String> targets() {
    return Fuzz.TARGETS.keySet();
  }

  @ParameterizedTest
  @MethodSource("targets")
  void targetTakesItsCorpus(String name) throws Exception {
    try (Target target = Fuzz.TARGETS.get(name).call();
        Stream<Path> files = Files.list(Path.of("src", "test", "corpus", name))) {
      List<Path> inputs = files.sorted().toList();
      assertThat(inputs).isNotEmpty();
      for (Path input : inputs) {
        Executable replay = () -> target.accept(Files.readAllBytes(input));
        assertDoesNotThrow(replay, input.toString());
      }
    }
  }
}
