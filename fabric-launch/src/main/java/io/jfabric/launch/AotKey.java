package io.jfabric.launch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;

/** The file beside an {@link AotCache} that says what it was built from, and what came of that. */
final class AotKey {
  /** Follows the inputs, unless the build failed. */
  private static final String CHECKSUM = "\ncrc ";

  private static final int CHECKSUM_PIECE_BYTES = 256 << 10;

  private final Path cache;
  private final Path file;
  private final List<Path> library;

  AotKey(Path cache, List<Path> library) {
    this.cache = cache;
    this.library = library;
    file = cache.resolveSibling(cache.getFileName() + ".key");
  }

  /** The JVM and the jars, as they are now. */
  String inputs() throws IOException {
    StringBuilder inputs = new StringBuilder(System.getProperty("java.vm.version"));
    for (Path jar : library) {
      // The time of any change, which no copying can set back, and which the script goes by too.
      FileTime changed = (FileTime) Files.getAttribute(jar, "unix:ctime");
      inputs.append('\n').append(jar).append(' ').append(changed.to(TimeUnit.NANOSECONDS));
    }
    return inputs.toString();
  }

  /** Records the end of a build, given the {@link #inputs} at its start. */
  void store(String inputs) throws IOException {
    Files.writeString(file, Files.exists(cache) ? inputs + CHECKSUM + checksum() : inputs);
  }

  /** Whether a build has been tried for these inputs, and what it made is still there. */
  boolean isCurrent() {
    try {
      String stored = stored();
      String inputs = inputs();
      return stored.equals(inputs) || (stored.startsWith(inputs + CHECKSUM) && Files.exists(cache));
    } catch (IOException | UnsupportedOperationException _) {
      return false;
    }
  }

  /**
   * Whether there is a current cache with no damage, which would crash a JVM. Each rank's JVM could
   * check that itself, but takes several times as long. A damaged cache is no longer current.
   */
  boolean isIntact() {
    try {
      String stored = stored();
      String start = inputs() + CHECKSUM;
      if (!stored.startsWith(start)) {
        return false;
      }
      if (stored.equals(start + checksum())) {
        return true;
      }
      Files.deleteIfExists(file); // So that the next run builds the cache again.
      return false;
    } catch (IOException | UnsupportedOperationException _) {
      return false;
    }
  }

  private String stored() throws IOException {
    return PrivateFiles.isPrivate(file.resolveSibling("")) ? Files.readString(file) : "";
  }

  private long checksum() throws IOException {
    CRC32 sum = new CRC32();
    ByteBuffer piece = ByteBuffer.allocateDirect(CHECKSUM_PIECE_BYTES);
    try (FileChannel bytes = FileChannel.open(cache)) {
      while (bytes.read(piece.clear()) >= 0) {
        sum.update(piece.flip());
      }
    }
    return sum.getValue();
  }
}
