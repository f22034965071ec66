package io.jfabric.testkit.explore;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.AddressVector;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Exploring programs on the fabric API. */
class ExploreFabricTest {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private record Rank(
      Job job, Domain domain, CompletionQueue queue, Endpoint endpoint, List<Peer> peers) {
    String sendRankTo(int peer) throws InterruptedException {
      endpoint.blocking().send(MemorySegment.ofArray(new int[] {job.rank()}), peers.get(peer));
      return "";
    }
  }

  private interface Body {
    Object run(Rank rank, int number) throws Exception;
  }

  private static Explored explore(int ranks, Body body) throws InterruptedException {
    Hints hints =
        Hints.builder()
            .capabilities(
                Capability.MESSAGE,
                Capability.DIRECTED_RECEIVE,
                Capability.MULTI_RECEIVE,
                Capability.ATOMIC)
            .build();
    return Explored.of(
        ranks,
        1_000,
        job -> {
          try (Fabric fabric = Fabric.open(hints);
              Domain domain = fabric.openDomain();
              AddressVector vector = domain.openAddressVector();
              CompletionQueue queue = domain.openCompletionQueue();
              Endpoint endpoint =
                  domain
                      .endpoint()
                      .addressVector(vector)
                      .completionQueue(queue)
                      .minMultiReceiveBytes(4)
                      .noReconnect()
                      .open()) {
            job.put("address", endpoint.address().toString());
            job.barrier();
            List<Peer> peers =
                IntStream.range(0, ranks)
                    .mapToObj(rank -> vector.insert(Address.parse(job.get(rank, "address"))))
                    .toList();
            return body.run(new Rank(job, domain, queue, endpoint, peers), job.rank());
          }
        });
  }

  @Test
  void aMultiReceiveBufferTakesItsMessagesInEveryOrder() throws InterruptedException {
    Explored explored =
        explore(
            4,
            (rank, number) -> {
              if (number > 0) {
                return rank.sendRankTo(0);
              }
              int[] order = new int[3];
              assertThat(
                      rank.endpoint.tryPost(
                          Operation.create()
                              .receive(Peer.ANY)
                              .buffer(MemorySegment.ofArray(order))
                              .multiReceive()))
                  .isTrue();
              while (order[2] == 0) {
                assertThat(rank.queue.await(_ -> {}, PATIENCE)).isPositive();
              }
              return Arrays.toString(order);
            });
    assertThat(explored.tookExactly(6).result().verdict()).contains("Not varied: time-outs");
  }

  @Test
  void futuresForMessagesOfUnknownSizeTakeEveryOrder() throws InterruptedException {
    explore(
            4,
            (rank, number) -> {
              if (number > 0) {
                return rank.sendRankTo(0);
              }
              List<Integer> order = new ArrayList<>();
              while (order.size() < 3) {
                order.add(
                    (int)
                        rank.endpoint
                            .async()
                            .receiveMessage(Peer.ANY, 4)
                            .join()
                            .bytes()
                            .get(JAVA_BYTE, 0));
              }
              return order;
            })
        .tookExactly(6);
  }

  @Test
  void aQueueReportsDirectedReceivesInEitherOrder() throws InterruptedException {
    explore(
            3,
            (rank, number) -> {
              if (number > 0) {
                rank.job.sleep(Duration.ofMillis(number));
                rank.sendRankTo(0);
                rank.job.barrier(rank.domain.progressSet());
                return "";
              }
              for (int peer = 1; peer < 3; peer++) {
                assertThat(
                        rank.endpoint.tryReceive(
                            MemorySegment.ofArray(new int[1]), rank.peers.get(peer), peer))
                    .isTrue();
              }
              Completion entry = Completion.create();
              var _ = rank.queue.await(entry, PATIENCE);
              Object first = entry.context();
              var _ = rank.queue.await(entry, PATIENCE);
              rank.job.barrier(rank.domain.progressSet());
              assertThat(first).as("the first").isEqualTo(1);
              return "";
            })
        .failsWith("the first", "takes rank 2's send");
  }

  @Test
  void aMessageOutlivesItsSenderAndTheNextReceiveFails() throws InterruptedException {
    explore(
            2,
            (rank, number) -> {
              MemorySegment buffer = MemorySegment.ofArray(new int[] {number});
              if (number == 1) {
                return rank.endpoint.tryInject(buffer, rank.peers.getFirst());
              }
              rank.job.sleep(Duration.ofMinutes(5));
              rank.domain.progress();
              rank.endpoint.blocking().receive(buffer, rank.peers.get(1));
              assertThat(buffer.get(JAVA_INT, 0)).isEqualTo(1);
              assertThatThrownBy(() -> rank.endpoint.blocking().receive(buffer, rank.peers.get(1)))
                  .isInstanceOf(FabricException.class);
              return "";
            })
        .tookExactly(1);
  }

  @Test
  void fetchingAtomicsTakeEveryOrder() throws InterruptedException {
    explore(
            3,
            (rank, _) -> {
              try (MemoryRegion counter =
                  rank.domain.allocate(8, Access.REMOTE_READ, Access.REMOTE_WRITE)) {
                rank.job.put("key", Long.toString(counter.key()));
                rank.job.barrier();
                MemorySegment ticket = MemorySegment.ofArray(new long[1]);
                long key = Long.parseLong(rank.job.get(0, "key"));
                rank.endpoint
                    .blocking()
                    .perform(
                        Operation.create()
                            .atomic(
                                rank.peers.getFirst(), key, 0, AtomicOperator.SUM, AtomicType.INT64)
                            .buffer(MemorySegment.ofArray(new long[] {1}))
                            .result(ticket));
                rank.job.barrier(rank.domain.progressSet());
                return ticket.get(JAVA_LONG, 0);
              }
            })
        .tookExactly(6);
  }
}
