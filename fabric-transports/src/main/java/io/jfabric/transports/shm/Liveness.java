package io.jfabric.transports.shm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells whether the process behind a folder has ended, without its help and without process ids.
 *
 * <p>The process listens on a socket and holds a file lock, and the system ends both with it. It is
 * dead only when both are gone, since either alone can mislead: a lock is lost when its holder
 * closes any descriptor of the file, and some systems refuse connections when a backlog is full.
 */
final class Liveness {
  static final String SOCKET = "life";

  /** Holds the connections of all peers while this process is stopped. */
  private static final int BACKLOG = 4096;

  private static final String LOCK = "lock";

  /**
   * Lock files that this JVM turned out to hold itself. Closing one of these would drop that lock.
   */
  private static final Map<Path, FileChannel> HELD_HERE = new HashMap<>();

  private Liveness() {}

  /** What a live process keeps open. */
  record Handles(ServerSocketChannel socket, FileChannel lockFile) {
    void close() {
      UnixSockets.closeQuietly(socket);
      UnixSockets.closeQuietly(lockFile);
    }
  }

  static Handles establish(Path folder) throws IOException {
    Path lock = Files.createFile(folder.resolve(LOCK), DomainFolder.privately(folder, "rw-------"));
    FileChannel lockFile = FileChannel.open(lock, StandardOpenOption.WRITE);
    try {
      if (lockFile.tryLock() == null) {
        throw new IOException(lock + " is locked by another process");
      }
      return new Handles(UnixSockets.listen(folder.resolve(SOCKET), BACKLOG), lockFile);
    } catch (IOException | RuntimeException e) {
      lockFile.close();
      throw e;
    }
  }

  /** A folder whose socket and lock file are gone counts as dead; in any other doubt, as alive. */
  static boolean isDead(Path folder) {
    Path socket = folder.resolve(SOCKET);
    try {
      UnixSockets.connect(socket).close();
      return false;
    } catch (IOException e) {
      return (e instanceof ConnectException || Files.notExists(socket))
          && isUnlocked(folder.resolve(LOCK));
    }
  }

  private static synchronized boolean isUnlocked(Path lock) {
    FileChannel file = HELD_HERE.remove(lock);
    try {
      file = file == null ? FileChannel.open(lock, StandardOpenOption.READ) : file;
      return file.tryLock(0, Long.MAX_VALUE, true) != null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      HELD_HERE.put(lock, requireNonNull(file));
      file = null;
      return false;
    } catch (IOException e) {
      return e instanceof NoSuchFileException;
    } finally {
      if (file != null) {
        UnixSockets.closeQuietly(file);
      }
    }
  }
}
