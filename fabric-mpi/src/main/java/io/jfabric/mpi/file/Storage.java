package io.jfabric.mpi.file;

import io.jfabric.mpi.engine.Failure;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One rank's descriptor of a file. Its calls outlast an interrupt and leave it set. Thread-safe.
 */
final class Storage {
  private static final long MAX_CALL_BYTES = 1 << 30;

  /** Programs written for ROMIO choose its driver so. Here all file systems are alike. */
  private static final Pattern DRIVER_PREFIX =
      Pattern.compile("^(?i:ufs|nfs|xfs|lustre|gpfs|panfs):(?=.)");

  private interface Call {
    long apply(FileChannel channel) throws IOException;
  }

  private final Path path;
  private final Set<StandardOpenOption> rights;
  private FileChannel channel;

  private Storage(Path path, Set<StandardOpenOption> rights, FileChannel channel) {
    this.path = path;
    this.rights = rights;
    this.channel = channel;
  }

  static Path pathOf(@Nullable String name) throws FileException {
    if (name == null || name.isEmpty()) {
      throw new FileException(Failure.Kind.FILE_NAME, "the file's name is null or empty");
    }
    Path path;
    try {
      path = Path.of(DRIVER_PREFIX.matcher(name).replaceFirst(""));
    } catch (InvalidPathException e) {
      throw new FileException(Failure.Kind.FILE_NAME, String.valueOf(e.getMessage()));
    }
    if (Files.isDirectory(path)) {
      throw new FileException(Failure.Kind.FILE_NAME, path + " is a folder; name a file");
    }
    return path;
  }

  /** Opens a file, and heeds {@link Mode#CREATE} if this rank is the one to create it. */
  static Storage open(Path path, Set<Mode> modes, boolean creator) throws FileException {
    Set<StandardOpenOption> rights = EnumSet.noneOf(StandardOpenOption.class);
    if (!modes.contains(Mode.WRONLY)) {
      rights.add(StandardOpenOption.READ);
    }
    if (!modes.contains(Mode.RDONLY)) {
      rights.add(StandardOpenOption.WRITE);
    }
    Set<StandardOpenOption> options = EnumSet.copyOf(rights);
    if (creator && modes.contains(Mode.CREATE)) {
      options.add(
          modes.contains(Mode.EXCL) ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
    }
    try {
      return new Storage(path, rights, FileChannel.open(path, options));
    } catch (IOException e) {
      throw FileException.of("open", path, e);
    }
  }

  static void delete(Path path) throws FileException {
    try {
      Files.delete(path);
    } catch (IOException e) {
      throw FileException.of("delete", path, e);
    }
  }

  Path path() {
    return path;
  }

  long size() throws FileException {
    return call("get the size of", FileChannel::size);
  }

  /** Fills native memory from an offset of the file. */
  void read(long offset, MemorySegment into) throws FileException {
    for (long done = 0; done < into.byteSize(); ) {
      long at = done;
      long moved = call("read", open -> open.read(bufferOf(into, at), offset + at));
      if (moved < 0) {
        throw new FileException(
            Failure.Kind.IO,
            path + " ends at byte " + (offset + at) + "; it was truncated during the read");
      }
      done += moved;
    }
  }

  /** Writes native memory at an offset of the file. */
  void write(long offset, MemorySegment from) throws FileException {
    for (long done = 0; done < from.byteSize(); ) {
      long at = done;
      done += call("write", open -> open.write(bufferOf(from, at), offset + at));
    }
  }

  private static ByteBuffer bufferOf(MemorySegment memory, long at) {
    return memory.asSlice(at, Math.min(memory.byteSize() - at, MAX_CALL_BYTES)).asByteBuffer();
  }

  /** Truncates the file, or extends it with a hole. */
  void setSize(long bytes) throws FileException {
    call(
        "set the size of",
        open ->
            bytes > open.size()
                ? open.write(ByteBuffer.allocate(1), bytes - 1)
                : open.truncate(bytes).size());
  }

  void force() throws FileException {
    call(
        "sync",
        open -> {
          open.force(true);
          return 0;
        });
  }

  synchronized void close() throws FileException {
    try {
      channel.close();
    } catch (IOException e) {
      throw FileException.of("close", path, e);
    }
  }

  // An interrupt closes a channel. Every call names its offset, and so can be repeated on a new
  // one.
  private synchronized long call(String action, Call call) throws FileException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          return call.apply(channel);
        } catch (ClosedByInterruptException e) {
          channel = FileChannel.open(path, rights);
        }
      }
    } catch (IOException e) {
      throw FileException.of(action, path, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
