package io.jfabric.transports.shm;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Setting;
import io.jfabric.internal.Quantities;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;

/**
 * Makes a domain's mapped files. When the file system is full, closed regions that other processes
 * still map may hold the missing memory, so it has their watchdogs unmap those and tries again.
 */
final class FileAllocator {
  private static final Logger LOG = Loggers.of(FileAllocator.class);
  private static final long POLL_NANOS = 100_000;

  private final Path base;
  private final long timeoutNanos;

  /**
   * Makes an allocator for the file system of a folder.
   *
   * @param timeout how long to wait for a process that does not answer
   */
  FileAllocator(Path base, Duration timeout) {
    this.base = base;
    timeoutNanos = Quantities.toNanos(timeout);
  }

  /** As {@link MappedFile#create}. */
  MappedFile create(Path path, long bytes, String fix) throws IOException {
    try {
      return MappedFile.create(path, bytes, fix);
    } catch (FabricException e) {
      if (e.code() != ErrorCode.ENOSPC || bytes > base.toFile().getTotalSpace()) {
        throw e;
      }
    }
    List<Path> silent = unmapClosedRegions(bytes);
    return MappedFile.create(
        path,
        bytes,
        silent.isEmpty()
            ? fix
            : fix
                + "; closed regions may still be mapped by the paused processes of "
                + silent
                + ", which did not answer within "
                + Setting.CONNECT_TIMEOUT);
  }

  /** Returns the folders of the domains that did not answer. */
  private List<Path> unmapClosedRegions(long neededBytes) throws IOException {
    MappedRegion.unmapClosed();
    long startNanos = System.nanoTime();
    List<Path> silent = new ArrayList<>();
    for (Path folder : DomainFolder.allIn(base)) {
      if (Files.exists(folder.resolve(DomainFolder.MAPS_REGIONS))
          && !requestUnmap(folder, neededBytes, startNanos)) {
        silent.add(folder);
      }
    }
    return silent;
  }

  private boolean requestUnmap(Path folder, long neededBytes, long startNanos) {
    try (SocketChannel socket = UnixSockets.connect(folder.resolve(Liveness.SOCKET))) {
      UnixSockets.send(socket, MonitorServer.UNMAP);
      ByteBuffer reply = ByteBuffer.allocate(1);
      while (socket.read(reply) == 0) {
        long waitedNanos = System.nanoTime() - startNanos;
        // Room that shows early may be meant for another process that allocates just now.
        if (waitedNanos >= Math.max(timeoutNanos, 2 * Watchdog.TICK_NANOS)
            || (waitedNanos >= Watchdog.TICK_NANOS
                && base.toFile().getUsableSpace() >= neededBytes)) {
          return false;
        }
        LockSupport.parkNanos(POLL_NANOS);
      }
    } catch (IOException e) {
      LOG.debug("Cannot ask {} to unmap closed regions: {}", folder, e.toString());
    }
    return true;
  }
}
