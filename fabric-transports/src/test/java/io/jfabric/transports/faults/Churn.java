package io.jfabric.transports.faults;

import io.jfabric.Address;
import io.jfabric.BlockingEndpoint;
import io.jfabric.Endpoint;
import io.jfabric.Hints;
import io.jfabric.Peer;
import io.jfabric.Setting;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Opens, uses and closes endpoints, and says what the process holds before and after. */
final class Churn {
  private static final int ENDPOINTS_A_DOMAIN = 10;

  private final Hints hints;
  private final Address server;
  private final Path folder;
  private final List<WeakReference<byte[]>> postedBuffers = new ArrayList<>();

  Churn(Hints hints, Address server) {
    this.hints = hints;
    this.server = server;
    folder = Path.of(hints.get(Setting.SHM_DIRECTORY));
  }

  /** Half of the endpoints share one domain that stays open, and the rest come with their own. */
  void run(int endpoints) throws Exception {
    try (Side lasting = new Side(hints)) {
      use(lasting);
      try (Side first = new Side(hints)) {
        use(first);
      }
      Thread.sleep(500);
      String before = holdings();
      for (int opened = 0; opened < endpoints; opened += 2 * ENDPOINTS_A_DOMAIN) {
        try (Side passing = new Side(hints)) {
          for (int i = 0; i < ENDPOINTS_A_DOMAIN; i++) {
            use(passing);
            use(lasting);
          }
        }
      }
      for (int tries = 0; tries < 300 && !holdings().equals(before); tries++) {
        Thread.sleep(100);
      }
      Roles.say(before);
      Roles.say(holdings());
      System.gc();
      Roles.say(postedBuffers.stream().filter(buffer -> !buffer.refersTo(null)).count());
    }
  }

  /** Closes with a receive still posted. */
  private void use(Side side) throws InterruptedException {
    Peer peer = side.peers.insert(server);
    try (Endpoint endpoint =
        side.domain.endpoint().addressVector(side.peers).completionQueue(side.queue).open()) {
      BlockingEndpoint calls = endpoint.blocking();
      if (!endpoint.tryReceiveTagged(watchedBuffer(), peer, 1, 0, null)) {
        throw new AssertionError("no room for a receive");
      }
      calls.sendTagged(watchedBuffer(), peer, 0);
      calls.receiveTagged(watchedBuffer(), peer, 0, 0);
    }
  }

  private MemorySegment watchedBuffer() {
    byte[] bytes = new byte[100];
    postedBuffers.add(new WeakReference<>(bytes));
    return MemorySegment.ofArray(bytes);
  }

  private String holdings() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return ManagementFactory.getThreadMXBean().getThreadCount()
          + " threads, "
          + files.count()
          + " files, "
          + heldBy(ProcessHandle.current().pid(), folder);
    }
  }

  /** A process's descriptors, but for those of jars, and its mappings of shared memory. */
  static String heldBy(long pid, Path folder) throws IOException {
    Path process = Path.of("/proc", Long.toString(pid));
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"));
        Stream<String> mappings = Files.lines(process.resolve("maps"))) {
      return descriptors.filter(descriptor -> isTheLibrarys(descriptor, folder)).count()
          + " descriptors, "
          + mappings.filter(line -> line.contains(folder.toString())).count()
          + " mappings";
    }
  }

  private static boolean isTheLibrarys(Path descriptor, Path folder) {
    try {
      Path target = Files.readSymbolicLink(descriptor);
      return target.startsWith(folder) || target.toString().matches("(socket|anon_inode):.*");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
