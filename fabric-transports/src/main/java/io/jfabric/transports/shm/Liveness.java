package io.jfabric.transports.shm;

import static java.util.Objects.requireNonNull;

import io.jfabric.log.Loggers;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;

/**
 * Tells whether the process behind a folder has ended, without its help and without process ids.
 *
 * <p>The process listens on a socket and holds a file lock, and the system ends both with it. It is
 * dead only when both are gone, since either alone can mislead: a lock is lost when its holder
 * closes any descriptor of the file, and some systems refuse connections when a backlog is full.
 */
final class Liveness {
  private static final Logger LOG = Loggers.of(Liveness.class);
  private static final String SOCKET = "life";
  private static final String LOCK = "lock";

  /**
   * Lock files that this JVM turned out to hold itself. Closing one of these would drop that lock.
   */
  private static final Map<Path, FileChannel> HELD_HERE = new HashMap<>();

  private Liveness() {}

  /** What a live process keeps open. */
  record Witnesses(ServerSocketChannel socket, FileChannel lockFile) {
    void close() {
      closeQuietly(socket);
      closeQuietly(lockFile);
    }
  }

  static Witnesses establish(Path folder) throws IOException {
    Path lock = Files.createFile(folder.resolve(LOCK), DomainFolder.privately(folder, "rw-------"));
    FileChannel lockFile = FileChannel.open(lock, StandardOpenOption.WRITE);
    try {
      if (lockFile.tryLock() == null) {
        throw new IOException(lock + " is locked by another process");
      }
      // Nothing is ever accepted: once the backlog is full, Linux answers "try again", which is
      // proof enough.
      return new Witnesses(listen(folder.resolve(SOCKET), 1), lockFile);
    } catch (IOException | RuntimeException e) {
      lockFile.close();
      throw e;
    }
  }

  /** A listening socket that does not block, so that no interrupt can close it. */
  static ServerSocketChannel listen(Path path, int backlog) throws IOException {
    ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      socket.configureBlocking(false);
      return socket.bind(UnixDomainSocketAddress.of(path), backlog);
    } catch (IOException | RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  /** Connects and hangs up, without ever blocking. */
  static void knock(Path socketPath) throws IOException {
    try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
      channel.configureBlocking(false);
      channel.connect(UnixDomainSocketAddress.of(socketPath));
    }
  }

  /** In any doubt the answer is no. */
  static boolean isDead(Path folder) {
    Path socket = folder.resolve(SOCKET);
    try {
      knock(socket);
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
        closeQuietly(file);
      }
    }
  }

  static void closeQuietly(Closeable closeable) {
    try {
      closeable.close();
    } catch (IOException e) {
      LOG.debug("Cannot close {}", closeable, e);
    }
  }
}
