package io.jfabric.transports.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.MemoryRegion;
import io.jfabric.Peer;
import java.nio.file.Path;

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
}
