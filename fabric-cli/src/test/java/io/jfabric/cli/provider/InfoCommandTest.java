package io.jfabric.cli.provider;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class InfoCommandTest {
  @Test
  void listsEveryProviderWithItsLimits() {
    assertThat(String.join("\n", Invocation.output("info")))
        .contains("gni-sim: ", "shm: ", "TAGGED", "at most 256 bytes");
  }

  @Test
  void jsonHoldsTheChosenProviderAlone() {
    String json =
        String.join("", Invocation.output("info --json --provider SHM")).replaceAll("\\s", "");

    assertThat(json)
        .startsWith("{\"providers\":[{\"name\":\"shm\",\"description\":\"")
        .contains(
            "\"endpointTypes\":[\"RELIABLE\",\"CONNECTED\",\"DATAGRAM\"],",
            "\"maxInjectBytes\":256,")
        .endsWith("\"maxBuffers\":16}]}")
        .containsOnlyOnce("\"name\"");
  }

  @Test
  void textStaysTextInJson() {
    assertThat(InfoCommand.quoted("a\"\\\né")).isEqualTo("\"a\\u0022\\u005c\\u000a\\u00e9\"");
  }

  @Test
  void anUnknownProviderIsBadUsageAndTheChoicesAreNamed() {
    Invocation run = Invocation.of("info", "--provider", "verbs");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("verbs", "gni-sim", "shm");
  }

  @Test
  void theDefaultCompletionLevelIsCalledWhatItIs() {
    assertThat(String.join("\n", Invocation.output("info --provider tcp")))
        .contains("INJECT unless a send names a level");
    assertThat(String.join("", Invocation.output("info --json --provider auto")))
        .contains("\"defaultCompletionLevel\": \"INJECT\"");
    assertThat(String.join("", Invocation.output("info --json --provider shm")))
        .contains("\"defaultCompletionLevel\": \"TRANSMIT\"");
  }
}
