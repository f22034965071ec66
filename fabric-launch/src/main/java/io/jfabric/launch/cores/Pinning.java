package io.jfabric.launch.cores;

import io.jfabric.FabricException;
import io.jfabric.launch.text.Ranges;
import io.jfabric.log.Loggers;
import io.jfabric.reserve.Reservations;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The cores that a local job has reserved for its ranks, if it could. */
public final class Pinning {
  private final Reservations reservations = Reservations.ofHost();
  private final String tag =
      System.getenv()
          .getOrDefault(Cores.TAG_VARIABLE, "fabric run " + ProcessHandle.current().pid());
  private final int coresPerRank;
  private @Nullable Cores cores;

  /** With no cores per rank it reserves nothing. */
  public Pinning(int ranks, int coresPerRank, Consumer<String> notice) {
    this.coresPerRank = coresPerRank;
    if (coresPerRank == 0) {
      return;
    }
    int count = Math.clamp((long) ranks * coresPerRank, 1, Integer.MAX_VALUE);
    // Unlike the list of allowed CPUs, this heeds a container's quota.
    int available = Runtime.getRuntime().availableProcessors();
    try {
      if (count > available) {
        throw Cores.tooFew(count, available);
      }
      cores = Cores.tryReserve(reservations, tag, count);
    } catch (FabricException e) {
      notice.accept("fabric: the ranks run unpinned: " + e.getMessage());
    }
  }

  public Optional<String> cpusOf(int rank) {
    return Optional.ofNullable(cores).map(all -> all.cpuList(rank * coresPerRank, coresPerRank));
  }

  public void release() {
    try {
      if (cores != null) {
        reservations.release(tag, cores.busySets());
      }
    } catch (FabricException e) {
      // Somebody has released it for us, or else it is freed when this process ends.
      Loggers.of(Pinning.class).debug("cannot release the job's cores", e);
    }
  }

  /**
   * Pins the calling thread and those that it will start. The JVM's collector and compiler threads
   * stay free: confining the whole JVM would make them compete with a spinning rank.
   */
  public static void pinCurrentThread(String cpus) throws IOException, InterruptedException {
    String thread =
        String.valueOf(Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName());
    Process taskset =
        new ProcessBuilder("taskset", "-pc", cpus, thread).redirectErrorStream(true).start();
    String said = new String(taskset.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (taskset.waitFor() != 0) {
      throw new IOException(said.strip());
    }
  }

  /** Gives the calling thread all the CPUs of the process's first thread, which is never pinned. */
  public static void unpinCurrentThread() throws IOException, InterruptedException {
    pinCurrentThread(Ranges.format(Affinity.ofProcess()));
  }
}
