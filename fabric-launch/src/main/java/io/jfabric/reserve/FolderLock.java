package io.jfabric.reserve;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Keeps other processes out of a folder that all users share, and leaves no file behind. */
final class FolderLock implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 10;
  private static final long RETRY_NANOS = 1_000_000;
  private static final int MAX_MARK_BYTES = 1 << 24;

  private final Path file;
  private final AsynchronousFileChannel channel;

  private FolderLock(Path file, AsynchronousFileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Makes the folder if need be. One thread of a JVM may call at a time. */
  static FolderLock acquire(Path directory) throws IOException {
    Path file = directory.resolve("lock");
    long start = System.nanoTime();
    while (true) {
      IOException obstacle;
      try {
        FolderLock lock = attempt(directory, file);
        if (lock != null) {
          return lock;
        }
        obstacle =
            new IOException("another process has held " + file + " for " + PATIENCE_SECONDS + " s");
      } catch (NoSuchFileException | FileAlreadyExistsException | AccessDeniedException e) {
        // Another process is making or removing the folder or the file, unless it cannot be made at
        // all.
        if (!Files.exists(directory) && !Files.isWritable(requireNonNull(directory.getParent()))) {
          throw e;
        }
        obstacle = e;
      }
      if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS)) {
        throw obstacle;
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(file);
    }
  }

  /** Makes a new file that every user can lock. */
  static AsynchronousFileChannel createShared(Path file) throws IOException {
    var channel =
        AsynchronousFileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      permit(file, "rw-rw-rw-");
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  static void write(AsynchronousFileChannel channel, ByteBuffer bytes, long position)
      throws IOException {
    boolean interrupted = false;
    try {
      while (bytes.hasRemaining()) {
        Future<Integer> written = channel.write(bytes, position + bytes.position());
        while (!written.isDone()) {
          try {
            written.get();
          } catch (InterruptedException _) {
            interrupted = true;
          } catch (ExecutionException _) {
            // Thrown below.
          }
        }
        if (written.state() == Future.State.FAILED) {
          throw new IOException(written.exceptionNow());
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static @Nullable FolderLock attempt(Path directory, Path file) throws IOException {
    if (!Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
      permit(Files.createDirectory(directory), "rwxrwxrwx");
    } else if (Files.isSymbolicLink(directory) || Files.isRegularFile(directory)) {
      throw new IOException("that path is a file or a link, not a folder");
    }
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      // Setting permissions opens and closes the file, which would drop a lock taken before.
      createShared(file).close();
    }
    var channel =
        AsynchronousFileChannel.open(file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    FolderLock lock = null;
    try {
      if (channel.tryLock() != null && isStillAt(file, channel)) {
        lock = new FolderLock(file, channel);
      }
      return lock;
    } finally {
      if (lock == null) {
        channel.close();
      }
    }
  }

  /**
   * The last holder may have deleted the file since it was opened. A channel does not tell its
   * inode, so this gives the file random lengths, as holes, and looks for them under the name.
   */
  private static boolean isStillAt(Path file, AsynchronousFileChannel channel) throws IOException {
    for (int round = 0; round < 2; round++) {
      long length = 1L + ThreadLocalRandom.current().nextInt(MAX_MARK_BYTES);
      write(channel.truncate(0), ByteBuffer.allocate(1), length - 1);
      if (Files.size(file) != length) {
        return false;
      }
    }
    return true;
  }

  private static void permit(Path path, String permissions) throws IOException {
    Files.getFileAttributeView(path, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
        .setPermissions(PosixFilePermissions.fromString(permissions));
  }
}
