package io.jfabric.transports.shm;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.core.spi.Scheduler;
import io.jfabric.internal.TemporaryFolders;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * One domain's folder, from its making to its removal, and the removal of those that dead processes
 * left.
 */
final class DomainFolder implements AutoCloseable {
  static final String DOORBELL = "bell";

  /** An empty file that says that the domain has mapped a peer's region. */
  static final String MAPS_REGIONS = "maps-regions";

  /** The end of a sentence about files. */
  static final String DELETED =
      "were deleted while in use, as systemd does at logout; set RemoveIPC=no in logind.conf, or name another folder in "
          + Setting.SHM_DIRECTORY;

  private static final Logger LOG = Loggers.of(DomainFolder.class);
  private static final String PREFIX = "jfabric-";
  private static final String UNFINISHED = ".new";
  private static final Pattern NAME = Pattern.compile(PREFIX + "[0-9a-f]{16}(\\.new)?");
  private static final Path DEFAULT_BASE = Path.of("/dev/shm");

  /** A folder takes microseconds to set up; one that is unfinished after this long has no maker. */
  private static final Duration SET_UP_LIMIT = Duration.ofMinutes(1);

  private static final int MAX_SOCKET_PATH_BYTES = 103;
  private static final int REMOVAL_ATTEMPTS = 10;

  final Path base;
  final String domain;
  final Path path;
  private final Liveness.Handles handles;
  private boolean mapsRegions;
  private boolean warnedOfDeletion;

  private DomainFolder(Path base, String domain, Liveness.Handles handles) {
    this.base = base;
    this.domain = domain;
    this.path = pathOf(base, domain);
    this.handles = handles;
    TemporaryFolders.made(path.toAbsolutePath());
  }

  static Path baseOf(Hints hints) {
    String configured = hints.get(Setting.SHM_DIRECTORY);
    if (!configured.isEmpty()) {
      return Path.of(configured).toAbsolutePath();
    }
    return Files.isWritable(DEFAULT_BASE)
        ? DEFAULT_BASE
        : Path.of(System.getProperty("java.io.tmpdir"));
  }

  static Path pathOf(Path base, String domain) {
    return base.resolve(PREFIX + domain);
  }

  /**
   * Makes a folder under a new name. Nobody sees it before its liveness socket and lock are in
   * place.
   */
  static DomainFolder create(Path base) throws IOException {
    String domain = HexFormat.of().toHexDigits(Scheduler.system().randomLong());
    Path unfinished = base.resolve(PREFIX + domain + UNFINISHED);
    int socketPathBytes =
        unfinished.resolve(DOORBELL).toString().getBytes(StandardCharsets.UTF_8).length;
    if (socketPathBytes > MAX_SOCKET_PATH_BYTES) {
      throw new IOException(
          "the sockets there would have paths of "
              + socketPathBytes
              + " bytes, and the limit is "
              + MAX_SOCKET_PATH_BYTES);
    }
    Files.createDirectory(unfinished, privately(base, "rwx------"));
    Liveness.Handles handles = null;
    try {
      reclaim(base, unfinished);
      handles = Liveness.establish(unfinished);
      Files.move(unfinished, pathOf(base, domain), StandardCopyOption.ATOMIC_MOVE);
      return new DomainFolder(base, domain, handles);
    } catch (IOException | RuntimeException e) {
      remove(unfinished);
      if (handles != null) {
        handles.close();
      }
      throw e;
    }
  }

  /** The attribute that keeps a new file to its owner, where the file system has such a thing. */
  static FileAttribute<?>[] privately(Path place, String permissions) {
    return place.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  ServerSocketChannel livenessSocket() {
    return handles.socket();
  }

  /** Tells a {@link FileAllocator} that it is worth asking this domain to unmap closed regions. */
  void markMapsRegions() {
    if (!mapsRegions) {
      try {
        Files.createFile(path.resolve(MAPS_REGIONS), privately(path, "rw-------"));
        mapsRegions = true;
      } catch (IOException e) {
        LOG.debug("Cannot mark {}: {}", path, e.toString());
      }
    }
  }

  /**
   * Checks that peers can still find this domain, and these files of it.
   *
   * @throws FabricException if they were deleted
   */
  void requireFiles(Path... others) {
    if (Files.notExists(path.resolve(Liveness.SOCKET))
        || Stream.of(others).anyMatch(Files::notExists)) {
      String message = "this process's shared-memory files in " + path + " " + DELETED;
      if (!warnedOfDeletion) {
        warnedOfDeletion = true;
        LOG.warn("Existing shm links carry on, but no new one can be made: {}", message);
      }
      throw new FabricException(ErrorCode.EIO, message);
    }
  }

  /** The folders of all domains, of any user. */
  static List<Path> allIn(Path base) throws IOException {
    try (Stream<Path> paths = Files.list(base)) {
      return paths.filter(path -> NAME.matcher(nameOf(path)).matches()).toList();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static void reclaim(Path base, Path ours) throws IOException {
    for (Path folder : allIn(base)) {
      if (isLeftOver(folder, ours)) {
        LOG.debug("Removing {}, whose process has ended", folder);
        remove(folder);
      }
    }
  }

  private static boolean isLeftOver(Path folder, Path ours) {
    try {
      if (!haveOneOwner(folder, ours)) {
        return false;
      }
      boolean beingSetUp =
          nameOf(folder).endsWith(UNFINISHED)
              && Files.getLastModifiedTime(folder)
                  .toInstant()
                  .plus(SET_UP_LIMIT)
                  .isAfter(Instant.now());
      return !beingSetUp && Liveness.isDead(folder);
    } catch (IOException removedMeanwhile) {
      return false;
    }
  }

  /** Root could use another user's folder, but that user could not read what root put there. */
  static boolean haveOneOwner(Path folder, Path ours) throws IOException {
    return Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(ours));
  }

  static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }

  /**
   * Removes a folder with all that it holds, even as peers add links to it or another process does
   * the same.
   */
  static void remove(Path folder) {
    for (int attempt = 1; ; attempt++) {
      try {
        removeOnce(folder);
        return;
      } catch (IOException e) {
        if (attempt == REMOVAL_ATTEMPTS) {
          LOG.warn("Cannot remove {}: {}", folder, e.toString());
          return;
        }
      }
    }
  }

  private static void removeOnce(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          removeOnce(child);
        }
      }
    }
    Files.deleteIfExists(path);
  }

  @Override
  public void close() {
    remove(path);
    handles.close();
    TemporaryFolders.removed(path.toAbsolutePath());
  }
}
