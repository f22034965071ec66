package io.jfabric.bench;

import static java.util.Objects.requireNonNull;

import io.jfabric.AddressVector;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Counted;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Peer;
import java.lang.foreign.MemorySegment;

/**
 * One endpoint in a domain of its own, and the count of its operations that have yet to complete.
 */
final class Side implements AutoCloseable {
  final Domain domain;
  final CompletionQueue queue;
  final Counter received;
  final Endpoint endpoint;

  private final AddressVector peers;
  private final Completion entry = Completion.create();
  private int pending;

  Side(Fabric fabric, boolean counted) {
    domain = fabric.openDomain();
    peers = domain.openAddressVector();
    queue = domain.openCompletionQueue();
    received = domain.openCounter();
    Endpoint.Builder builder = domain.endpoint().addressVector(peers).completionQueue(queue);
    endpoint =
        (counted ? builder.counter(received, Counted.RECEIVE).selectiveReceive() : builder).open();
  }

  Peer insert(Side other) {
    return peers.insert(other.endpoint.address());
  }

  /** Notes the answer of a post that will have a completion. */
  void posted(boolean accepted) {
    require(accepted);
    pending++;
  }

  /** No benchmark posts more than there is room for. */
  static void require(boolean accepted) {
    if (!accepted) {
      throw new IllegalStateException("a post was refused for lack of room");
    }
  }

  void receive(MemorySegment buffer, long tag) {
    posted(endpoint.tryReceiveTagged(buffer, Peer.ANY, tag, 0, null));
  }

  /** Drives both sides until all that was posted here has completed. */
  void drain(Side other) {
    while (pending > 0) {
      switch (queue.read(entry)) {
        case COMPLETED -> pending--;
        case EMPTY -> other.domain.progress();
        case ERROR_AVAILABLE ->
            throw new IllegalStateException(requireNonNull(queue.readError(entry)).errorMessage());
      }
    }
  }

  @Override
  public void close() {
    endpoint.close();
    received.close();
    queue.close();
    peers.close();
    domain.close();
  }
}
