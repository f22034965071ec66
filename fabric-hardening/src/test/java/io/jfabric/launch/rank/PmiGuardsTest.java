package io.jfabric.launch.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.ErrorCode;
import io.jfabric.launch.pmi.PmiRequestsTarget;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A launcher and a rank that each get nonsense from the other. */
class PmiGuardsTest {
  private static final List<String> OPENING =
      List.of("cmd=maxes vallen_max=1024", "cmd=my_kvsname kvsname=job");

  private static void withValues(Stream<String> values, Function<ProcessManager, ?> rank)
      throws Exception {
    try (var target = new PmiRepliesTarget()) {
      Iterator<String> opening = OPENING.iterator();
      Iterator<String> rest = values.iterator();
      var _ =
          target.withLauncher(
              Stream.generate(
                      () ->
                          opening.hasNext()
                              ? opening.next()
                              : "cmd=get_result value=" + rest.next())
                  .iterator(),
              rank);
    }
  }

  private static void assertRefused(
      String everyValue, Function<ProcessManager, ?> rank, String... words) {
    assertThatThrownBy(() -> withValues(Stream.generate(() -> everyValue), rank))
        .hasFieldOrPropertyWithValue("code", ErrorCode.EPROTO)
        .hasMessageContainingAll(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"one,k,v", "1,k,%zz", "1,k", "0,k,v", "1,again,forever"})
  void batchThatNoRankWroteIsNamed(String batch) {
    assertRefused("." + batch, store -> new Exchange(store).find(0, "k", 2), batch, "same version");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "0-4", "0,2", "0-1:", "0-1:two"})
  void neighboursThatCannotBeAreNamed(String list) {
    assertRefused("." + list, store -> Hosts.neighbours(store), list, "near-1");
  }

  @Test
  void cpusThatCannotBeAreNamed() {
    assertRefused(
        ".node:3-1",
        store -> {
          Hosts.group(store);
          return store;
        },
        "node:3-1",
        "host-0");
  }

  @Test
  void valueThatNeverEndsIsRefused() {
    assertRefused("+" + "x".repeat(8000), store -> store.find(0, "k"), "the end of a value");
    assertRefused("+", store -> store.find(0, "k"), "a value of ours");
  }

  @Test
  void rankPublishesFourMebibytesAtOneBarrier() {
    Exchange exchange = new Exchange(null);
    String most = "x".repeat((4 << 20) - 3);
    exchange.put("a", most);
    exchange.put("a", most);
    assertThatThrownBy(() -> exchange.put("b", ""))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("4194307", "4194304", "as messages");
  }

  @Test
  void overlongRequestFailsItsRankAloud() throws Exception {
    try (var target = new PmiRequestsTarget()) {
      target.accept("x".repeat(8192).getBytes(StandardCharsets.US_ASCII));
      assertThat(target.failures())
          .singleElement()
          .asString()
          .contains("broke the launch protocol", "8192");
    }
  }
}
