package io.jfabric.launch.rank;

import io.jfabric.Job;
import io.jfabric.launch.cores.Affinity;
import io.jfabric.launch.text.Ranges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds which ranks share a host, and how many CPUs they are bound to between them. Rank 0 groups
 * them, so the requests grow only with the size.
 */
final class Hosts {
  /** Comes before the CPUs in a value, if they are known. */
  private static final String CPUS = ":";

  /** The ranks of one host; {@code cpuCount} is 0 if none of them knows its CPUs. */
  record Neighbours(List<Integer> ranks, int cpuCount) {}

  private Hosts() {}

  static void announce(KeyValueSpace space, Job job) throws IOException {
    BitSet cpus = Affinity.ofProcess();
    // Under a container's quota the binding says nothing of how many CPUs there are to use.
    boolean isLimit = cpus.cardinality() == Runtime.getRuntime().availableProcessors();
    space.put(
        "host-" + job.rank(),
        Exchange.encode(identity(job)) + (isLimit ? CPUS + Ranges.format(cpus) : ""));
  }

  /** For rank 0, a barrier after {@link #announce}. */
  static void group(KeyValueSpace space) {
    Map<String, Host> hosts = new HashMap<>();
    for (int rank = 0; rank < space.size(); rank++) {
      String key = "host-" + rank;
      String value = Published.required(space, rank, key);
      String[] parts = value.split(CPUS, 2);
      Host host = hosts.computeIfAbsent(parts[0], _ -> new Host());
      host.ranks.set(rank);
      try {
        if (parts.length == 2) {
          host.cpus.or(Affinity.parse(parts[1]));
        }
      } catch (IllegalArgumentException e) {
        throw Published.foreign(key, value);
      }
    }
    for (Host host : hosts.values()) {
      String text = Ranges.format(host.ranks) + CPUS + host.cpus.cardinality();
      host.ranks.stream().forEach(rank -> space.put("near-" + rank, text));
    }
  }

  /** A barrier after {@link #group}. */
  static Neighbours neighbours(KeyValueSpace space) {
    int rank = space.rank();
    String key = "near-" + rank;
    String value = Published.required(space, 0, key);
    String[] parts = value.split(CPUS, 2);
    BitSet ranks;
    int cpuCount;
    try {
      ranks = Ranges.parse(parts[0], space.size());
      cpuCount = parts.length == 2 ? Integer.parseInt(parts[1]) : 0;
    } catch (IllegalArgumentException e) {
      throw Published.foreign(key, value);
    }
    if (!ranks.get(rank)) {
      throw Published.foreign(key, value);
    }
    return new Neighbours(ranks.stream().boxed().toList(), cpuCount);
  }

  /** Ranks share a host if they share a loopback interface; a name alone does not tell that. */
  private static String identity(Job job) throws IOException {
    Path boot = Path.of("/proc/sys/kernel/random/boot_id");
    Path network = Path.of("/proc/self/ns/net");
    return Files.isReadable(boot) && Files.isSymbolicLink(network)
        ? Files.readAllLines(boot).getFirst() + Files.readSymbolicLink(network) + job.hostName()
        : job.hostName();
  }

  private static final class Host {
    final BitSet ranks = new BitSet();
    final BitSet cpus = new BitSet();
  }
}
