package io.jfabric.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.contract.Bytes;
import io.jfabric.contract.Node;
import io.jfabric.contract.Rig;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.OperationView;
import io.jfabric.core.observe.Policy;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeamsTest {
  private final PipeProvider provider = new PipeProvider();

  @Test
  void theObserverSeesPostsMatchesCompletionsWaitsAndFindings() throws InterruptedException {
    List<String> seen = new ArrayList<>();
    provider.observer =
        new Observer() {
          @Override
          public void posted(OperationView operation) {
            seen.add("posted " + operation.verb() + " " + operation.label());
          }

          @Override
          public void unexpected(Endpoint endpoint, MessageView message) {
            seen.add("unexpected " + message.tag());
          }

          @Override
          public void matched(OperationView receive, MessageView message) {
            seen.add("matched " + message.sender() + " #" + message.sequence());
          }

          @Override
          public void completed(OperationView operation, ErrorCode error) {
            seen.add("completed " + operation.verb() + " " + error);
          }

          @Override
          public void blocked(String subject, Object label) {
            seen.add("blocked " + label);
          }

          @Override
          public void finding(String finding) {
            seen.add(finding);
          }
        };
    Rig rig = new Rig(provider, _ -> {});
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    assertThat(
            alice.endpoint.tryPost(
                Operation.create()
                    .send(alice.peer(bob))
                    .tag(5)
                    .buffer(MemorySegment.ofArray(new byte[2]))
                    .label("MPI_Send")))
        .isTrue();
    rig.runUntilIdle();
    bob.receive(5, 1, "receive");
    rig.runUntilIdle();
    alice.domain.tools().labelWaits("MPI_Wait");
    assertThat(alice.queue.await(Completion.create(), Duration.ofSeconds(1)))
        .isEqualTo(CompletionQueue.Result.EMPTY);
    clearAndReportAsInRelease1(alice.domain);

    assertThat(seen)
        .containsExactly(
            "posted send MPI_Send",
            "completed send null",
            "unexpected 5",
            "posted receive null",
            "matched pipe://0 #0",
            "completed receive ETRUNC",
            "blocked MPI_Wait",
            "a finding");
  }

  @Test
  void thePolicyCanForbidBufferingAndChooseAmongSendersButNotWithinOne() {
    provider.policy =
        new Policy() {
          @Override
          public long eagerLimitBytes(long configuredBytes) {
            return -1;
          }

          @Override
          public int chooseMatch(List<? extends MessageView> candidates) {
            return candidates.size() - 1;
          }
        };
    Rig rig = new Rig(provider, _ -> {});
    Node alice = rig.node();
    Node bob = rig.nodeBeside(alice);
    Node carol = rig.nodeBeside(alice);
    alice.send(carol, 1, Bytes.zeros(0), "send 1");
    bob.send(carol, 2, Bytes.zeros(8), "send 2");
    bob.send(carol, 3, Bytes.zeros(8), "send 3");
    assertThat(rig.runUntilIdle()).isEmpty();
    carol.post(
        Operation.create()
            .receive(Peer.ANY)
            .tag(0)
            .ignore(-1)
            .buffer(Bytes.zeros(8))
            .context("receive"));
    assertThat(rig.runUntilIdle()).containsExactly("receive tag 2", "send 2 tag 2");
  }

  @SuppressWarnings("deprecation")
  private static void clearAndReportAsInRelease1(Domain domain) {
    domain.labelWaits(null);
    domain.report("a finding");
  }
}
