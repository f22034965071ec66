package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.CompletionLevel;
import io.jfabric.Operation;
import java.time.Duration;
import java.util.List;

/** What a send's completion needs of its receiver. */
class CompletionLevelTest {
  @OnEveryProvider
  void transmitByNameWaitsForThePeerWhereAKilledSenderWouldLoseTheMessage(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node plain = rig.node();
      Node named =
          rig.node(rig.domain(), builder -> builder.completionLevel(CompletionLevel.TRANSMIT));
      Node bob = rig.node();
      for (Node sender : List.of(plain, named)) {
        sender.send(bob, 1, Bytes.zeros(8), "connect");
        sender.done("connect");
      }
      rig.settle();
      boolean acknowledged =
          plain.endpoint.transportTo(plain.peer(bob)).orElseThrow().equals("tcp");

      plain.send(bob, 1, Bytes.zeros(8), "default");
      assertThat(completesAlone(plain, "default")).isTrue();
      plain.post(
          Operation.create()
              .send(plain.peer(bob))
              .tag(1)
              .level(CompletionLevel.TRANSMIT)
              .context("named"));
      assertThat(completesAlone(plain, "named")).isEqualTo(!acknowledged);
      named.send(bob, 1, Bytes.zeros(8), "named");
      assertThat(completesAlone(named, "named")).isEqualTo(!acknowledged);

      plain.done("named");
      named.done("named");
    }
  }

  /** Whether an operation ends while only its own endpoint makes progress. */
  private static boolean completesAlone(Node node, Object context) throws InterruptedException {
    node.domain.progressSet().await(() -> false, Duration.ofMillis(20));
    node.collect();
    return node.unclaimed.stream().anyMatch(entry -> context.equals(entry.context()));
  }
}
