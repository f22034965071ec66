package io.jfabric.transports.faults;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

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
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;

/** An endpoint with all that it needs, in the test or in the other process. */
final class Side implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(90);

  final Domain domain;
  final AddressVector peers;
  final CompletionQueue queue;
  final Endpoint endpoint;
  private final Fabric fabric;

  Side(Hints hints) {
    fabric = Fabric.open(hints);
    domain = fabric.openDomain();
    peers = domain.openAddressVector();
    queue = domain.openCompletionQueue();
    endpoint = domain.endpoint().addressVector(peers).completionQueue(queue).open();
  }

  static Hints.Builder hints(String provider, Path folder) {
    return Hints.builder()
        .provider(provider)
        .capabilities(Capability.TAGGED, Capability.RMA, Capability.DIRECTED_RECEIVE)
        .set(Setting.SHM_DIRECTORY, folder.toString());
  }

  /** Fills memory so that every position and seed shows. */
  static MemorySegment fill(MemorySegment memory, long seed) {
    for (long at = 0; at < memory.byteSize(); at += Long.BYTES) {
      if (memory.byteSize() - at >= Long.BYTES) {
        memory.set(JAVA_LONG_UNALIGNED, at, (seed << 40) + at + 1);
      } else {
        memory.asSlice(at).fill((byte) (seed + 1));
      }
    }
    return memory;
  }

  static MemorySegment message(long seed, int bytes) {
    return fill(MemorySegment.ofArray(new byte[bytes]), seed);
  }

  void post(Operation operation) throws InterruptedException {
    if (!endpoint.blocking().post(operation, PATIENCE)) {
      throw new AssertionError("no room for a post\n" + endpoint.describePending());
    }
  }

  Completion perform(Operation operation) throws InterruptedException {
    return endpoint.blocking().perform(operation, Completion.create(), PATIENCE);
  }

  /** The next entry, success or error. */
  Completion next(Duration limit) throws InterruptedException {
    Completion entry = Completion.create();
    return switch (queue.await(entry, limit)) {
      case COMPLETED -> entry;
      case ERROR_AVAILABLE -> queue.readError(entry);
      case EMPTY ->
          throw new AssertionError("no entry in " + limit + "\n" + endpoint.describePending());
    };
  }

  /** Checks that a message comes back from a process that serves. */
  void echo(Peer server, int bytes) throws InterruptedException {
    MemorySegment sent = message(7, bytes);
    MemorySegment received = MemorySegment.ofArray(new byte[bytes]);
    perform(Operation.create().send(server).tag(0).buffer(sent));
    perform(Operation.create().receive(server).tag(0).buffer(received));
    if (sent.mismatch(received) >= 0) {
      throw new AssertionError("the echo differs");
    }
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
