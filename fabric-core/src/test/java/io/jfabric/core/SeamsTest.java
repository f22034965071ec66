package io.jfabric.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Hints;
import io.jfabric.Operation;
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
    Pipes pipes = new Pipes(provider, Hints.builder());
    assertThat(
            pipes
                .endpoints
                .getFirst()
                .tryPost(
                    Operation.create()
                        .send(pipes.peers.get(1))
                        .tag(5)
                        .buffer(MemorySegment.ofArray(new byte[2]))
                        .label("MPI_Send")))
        .isTrue();
    pipes.run();
    pipes.receive(1, 5, 0, 1);
    pipes.run();
    pipes.domain.labelWaits("MPI_Wait");
    assertThat(pipes.queue.await(Completion.create(), Duration.ofSeconds(1)))
        .isEqualTo(CompletionQueue.Result.EMPTY);
    pipes.domain.labelWaits(null);
    pipes.domain.report("a finding");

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
    Pipes pipes = new Pipes(provider, Hints.builder());
    pipes.send(0, 2, 1, 0);
    pipes.send(1, 2, 2, 8);
    pipes.send(1, 2, 3, 8);
    assertThat(pipes.run()).isEmpty();
    pipes.receive(2, 0, -1, 8);
    assertThat(pipes.run()).containsExactly("receive tag 2", "send 2 tag 2");
  }
}
