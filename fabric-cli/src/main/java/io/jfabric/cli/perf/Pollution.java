package io.jfabric.cli.perf;

import io.jfabric.AddressVector;
import io.jfabric.CompletionQueue;
import io.jfabric.Domain;
import io.jfabric.Endpoint;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Peer;
import io.jfabric.ProviderInfo;
import io.jfabric.Threading;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Sends from and into every kind of segment on every provider, as a large application would have,
 * so that the compiler can assume nothing about either.
 */
final class Pollution {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int[] SIZES = {8, 24, 64, 200, 1024, 4096, BUFFER_BYTES / 2};
  private static final int MESSAGES = 4000;

  private Pollution() {}

  static void pollute() throws IOException, InterruptedException {
    Path file = Files.createTempFile("jfabric-", ".segment");
    try (Arena arena = Arena.ofShared();
        FileChannel channel =
            FileChannel.open(
                file,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
      List<MemorySegment> kinds =
          List.of(
              MemorySegment.ofArray(new byte[BUFFER_BYTES]),
              MemorySegment.ofArray(new int[BUFFER_BYTES / Integer.BYTES]),
              MemorySegment.ofArray(new long[BUFFER_BYTES / Long.BYTES]),
              MemorySegment.ofArray(new double[BUFFER_BYTES / Double.BYTES]),
              arena.allocate(BUFFER_BYTES),
              channel.map(MapMode.READ_WRITE, 0, BUFFER_BYTES, arena));
      for (ProviderInfo provider : Fabric.query(Hints.builder().build()).matches()) {
        for (Threading threading : Threading.values()) {
          exercise(Hints.builder().provider(provider.name()).threading(threading).build(), kinds);
        }
      }
    }
  }

  private static void exercise(Hints hints, List<MemorySegment> kinds) throws InterruptedException {
    try (Fabric fabric = Fabric.open(hints);
        Domain domain = fabric.openDomain();
        AddressVector peers = domain.openAddressVector();
        CompletionQueue sent = domain.openCompletionQueue();
        CompletionQueue received = domain.openCompletionQueue();
        Endpoint sender = domain.endpoint().addressVector(peers).completionQueue(sent).open();
        Endpoint receiver =
            domain.endpoint().addressVector(peers).completionQueue(received).open()) {
      // One thread plays both sides, so a wait for either must drive the other.
      received.progressSet().add(domain::progress);
      sent.progressSet().add(domain::progress);
      Peer peer = peers.insert(receiver.address());
      Port sending = new Port(sender, sent, fabric.info().maxInjectBytes(), true);
      Port receiving = new Port(receiver, received, 0, true);
      for (int message = 0; message < MESSAGES; message++) {
        int size = SIZES[message % SIZES.length];
        receiving.receive(
            kinds.get(message % kinds.size()).asSlice(BUFFER_BYTES - size, size), Messages.DATA);
        sending.send(
            kinds.get(message / kinds.size() % kinds.size()).asSlice(0, size), peer, Messages.DATA);
        receiving.drain();
        sending.drain();
      }
    }
  }
}
