package io.jfabric.transports.shm;

import io.jfabric.AddressVector;
import io.jfabric.Capability;
import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Setting;
import io.jfabric.Threading;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;

/** One shm endpoint under a folder of the test's. */
final class ShmEndpoint implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  final Fabric fabric;
  final Domain domain;
  final AddressVector peers;
  final CompletionQueue queue;
  final Endpoint endpoint;

  ShmEndpoint(Path folder) {
    fabric =
        Fabric.open(
            Hints.builder()
                .provider("shm")
                .threading(Threading.DOMAIN)
                .capabilities(
                    Capability.TAGGED,
                    Capability.DIRECTED_RECEIVE,
                    Capability.RMA,
                    Capability.ATOMIC)
                .set(Setting.SHM_DIRECTORY, folder.toString())
                .build());
    domain = fabric.openDomain();
    peers = domain.openAddressVector();
    queue = domain.openCompletionQueue();
    endpoint = domain.endpoint().addressVector(peers).completionQueue(queue).open();
  }

  Peer peer(ShmEndpoint other) {
    return peers.insert(other.endpoint.address());
  }

  void send(Peer peer, long tag, long value) throws InterruptedException {
    perform(
        Operation.create().send(peer).tag(tag).buffer(MemorySegment.ofArray(new long[] {value})));
  }

  long receive(Peer peer, long tag) throws InterruptedException {
    long[] value = {0};
    perform(Operation.create().receive(peer).tag(tag).buffer(MemorySegment.ofArray(value)));
    return value[0];
  }

  void perform(Operation operation) throws InterruptedException {
    endpoint.blocking().perform(operation, Completion.create(), PATIENCE);
  }

  @Override
  public void close() {
    endpoint.close();
    queue.close();
    peers.close();
    domain.close();
    fabric.close();
  }
}
