package io.jfabric.launch.rank;

import io.jfabric.Job;
import io.jfabric.launch.text.Ranges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds which ranks share a host. Rank 0 groups them, so the requests grow only with the size. */
final class Hosts {
  private Hosts() {}

  static void announce(KeyValueSpace space, Job job) throws IOException {
    space.put("host-" + job.rank(), Exchange.encode(identity(job)));
  }

  /** For rank 0, a barrier after {@link #announce}. */
  static void group(KeyValueSpace space) {
    Map<String, BitSet> ranksByHost = new HashMap<>();
    for (int rank = 0; rank < space.size(); rank++) {
      ranksByHost
          .computeIfAbsent(Published.required(space, rank, "host-" + rank), _ -> new BitSet())
          .set(rank);
    }
    for (BitSet ranks : ranksByHost.values()) {
      String text = Ranges.format(ranks);
      ranks.stream().forEach(rank -> space.put("near-" + rank, text));
    }
  }

  /** A barrier after {@link #group}. */
  static List<Integer> neighbours(KeyValueSpace space) {
    int rank = space.rank();
    String key = "near-" + rank;
    String list = Published.required(space, 0, key);
    BitSet ranks;
    try {
      ranks = Ranges.parse(list, space.size());
    } catch (IllegalArgumentException e) {
      throw Published.foreign(key, list);
    }
    if (!ranks.get(rank)) {
      throw Published.foreign(key, list);
    }
    return ranks.stream().boxed().toList();
  }

  /** Ranks share a host if they share a loopback interface; a name alone does not tell that. */
  private static String identity(Job job) throws IOException {
    Path boot = Path.of("/proc/sys/kernel/random/boot_id");
    Path network = Path.of("/proc/self/ns/net");
    return Files.isReadable(boot) && Files.isSymbolicLink(network)
        ? Files.readAllLines(boot).getFirst() + Files.readSymbolicLink(network) + job.hostName()
        : job.hostName();
  }
}
