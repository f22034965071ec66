package io.jfabric.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Hints;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Three endpoints of one domain over a {@link PipeProvider}. It holds nothing that needs closing.
 */
final class Pipes {
  final Domain domain;
  final CompletionQueue queue;
  final List<Endpoint> endpoints = new ArrayList<>();
  final List<Peer> peers = new ArrayList<>();

  Pipes(PipeProvider provider, Hints.Builder hints) {
    domain =
        provider
            .open(
                hints
                    .capabilities(
                        Capability.TAGGED, Capability.MESSAGE, Capability.RMA, Capability.ATOMIC)
                    .build())
            .openDomain();
    queue = domain.openCompletionQueue();
    AddressVector vector = domain.openAddressVector();
    for (int i = 0; i < 3; i++) {
      endpoints.add(domain.endpoint().addressVector(vector).completionQueue(queue).open());
      peers.add(vector.insert(endpoints.get(i).address()));
    }
  }

  void send(int from, int to, long tag, int bytes) {
    assertThat(
            endpoints
                .get(from)
                .trySendTagged(
                    MemorySegment.ofArray(new byte[bytes]), peers.get(to), tag, "send " + tag))
        .isTrue();
  }

  void receive(int at, long tag, long ignore, int bytes) {
    assertThat(
            endpoints
                .get(at)
                .tryReceiveTagged(
                    MemorySegment.ofArray(new byte[bytes]), Peer.ANY, tag, ignore, "receive"))
        .isTrue();
  }

  /** Runs until nothing moves, and describes each completion. */
  List<String> run() {
    List<String> seen = new ArrayList<>();
    int work = 1;
    while (work > 0) {
      work =
          domain.progress()
              + queue.poll(
                  entry ->
                      seen.add(
                          entry.context()
                              + " "
                              + (entry.failed() ? entry.error() : "tag " + entry.tag())));
    }
    return seen;
  }
}
