package io.jfabric.launch.cores;

import io.jfabric.reserve.BusySet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A hardware thread as Linux numbers it, with its socket and its core's lowest thread. */
record Cpu(int number, int socket, int core) {
  private static final Path SYSTEM = Path.of("/sys/devices/system/cpu");

  /** The threads that this process may run on; none where the system does not tell. */
  static List<Cpu> allowed() {
    try {
      BitSet allowed = online();
      allowed.and(Affinity.ofProcess());
      List<Cpu> cpus = new ArrayList<>();
      for (int number : allowed.stream().toArray()) {
        cpus.add(describe(number));
      }
      return cpus;
    } catch (IOException | IllegalArgumentException _) {
      return List.of();
    }
  }

  private static Cpu describe(int number) throws IOException {
    Path topology = SYSTEM.resolve("cpu" + number).resolve("topology");
    if (!Files.isDirectory(topology)) {
      return new Cpu(number, 0, number);
    }
    int socket = Integer.parseInt(firstLine(topology.resolve("physical_package_id")));
    BitSet siblings = Affinity.parse(firstLine(topology.resolve("thread_siblings_list")));
    // Virtual machines give sockets numbers such as -1, or one to each CPU.
    return new Cpu(number, Math.max(0, socket) % BusySet.MAX_CARDS, siblings.nextSetBit(0));
  }

  static BitSet online() throws IOException {
    return Affinity.parse(firstLine(SYSTEM.resolve("online")));
  }

  private static String firstLine(Path file) throws IOException {
    return Files.readAllLines(file).getFirst().strip();
  }
}
