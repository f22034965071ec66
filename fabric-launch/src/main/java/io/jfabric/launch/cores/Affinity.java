package io.jfabric.launch.cores;

import io.jfabric.launch.text.Ranges;
import io.jfabric.reserve.BusySet;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/** The CPUs that this process is bound to. */
public final class Affinity {
  private static final String FIELD = "Cpus_allowed_list:";

  private Affinity() {}

  /** Those of its first thread, which we never pin; none where the system does not tell. */
  public static BitSet ofProcess() {
    try {
      for (String line :
          Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
        if (line.startsWith(FIELD)) {
          return parse(line.substring(FIELD.length()));
        }
      }
    } catch (IOException | IllegalArgumentException _) {
      // Not Linux, or more CPUs than can be reserved.
    }
    return new BitSet();
  }

  /** Reads a list of CPUs, such as {@code 0-3,8}. */
  public static BitSet parse(String list) {
    return Ranges.parse(list, BusySet.MAX_THREADS);
  }
}
