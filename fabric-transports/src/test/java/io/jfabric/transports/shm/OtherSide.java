package io.jfabric.transports.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.MemoryRegion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.transports.ring.Ring;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/**
 * The other process, or the other copy of the library. Arguments: folder, the test's address, a
 * role.
 */
public final class OtherSide {
  private OtherSide() {}

  public static void main(String[] args) throws Exception {
    ShmEndpoint self = new ShmEndpoint(Path.of(args[0]));
    Peer test = self.peers.insert(Address.parse(args[1]));
    switch (args[2]) {
      case "send-and-halt" -> {
        self.send(test, 1, 42);
        System.out.println(self.endpoint.address());
        Runtime.getRuntime().halt(0);
      }
      case "halt-in-mid-frame" -> {
        self.send(test, 1, 42);
        writeAllButTheMarker(self, test, Path.of(args[0]));
        System.out.println(self.endpoint.address());
        Runtime.getRuntime().halt(0);
      }
      case "exit-unclosed" -> self.send(test, 1, 42);
      case "send-and-close" -> {
        self.send(test, 1, 42);
        self.close();
      }
      case "serve" -> {
        MemoryRegion region = self.domain.allocate(64, Access.values());
        System.out.println(self.endpoint.address());
        self.send(test, 1, region.key());
        while (true) {
          self.send(test, 2, self.receive(test, 2) + region.segment().get(JAVA_LONG, 0));
        }
      }
      default -> throw new IllegalArgumentException(args[2]);
    }
  }

  /** Sends, and takes back the frame's first word. The test has yet to look at the link's file. */
  private static void writeAllButTheMarker(ShmEndpoint self, Peer test, Path folder)
      throws Exception {
    Path link;
    try (Stream<Path> files = Files.walk(folder)) {
      link =
          files
              .filter(file -> file.getFileName().toString().startsWith("link-"))
              .findAny()
              .orElseThrow();
    }
    try (FileChannel file =
        FileChannel.open(link, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      MemorySegment frames =
          file.map(FileChannel.MapMode.READ_WRITE, 0, file.size(), Arena.global())
              .asSlice(MappedFile.PAGE_BYTES);
      MemorySegment before = MemorySegment.ofArray(frames.toArray(JAVA_LONG));
      self.perform(
          Operation.create()
              .send(test)
              .tag(1)
              .buffer(Arena.global().allocate(4000).fill((byte) -1)));
      long start = frames.mismatch(before) & -Long.BYTES;
      if (Ring.payloadBytesOf(frames.get(JAVA_LONG, start)) != 4000) {
        throw new AssertionError("no marker at " + start);
      }
      frames.set(JAVA_LONG, start, before.get(JAVA_LONG, start));
    }
  }
}
