package io.jfabric.mpi.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.spawn.NameService;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Published names, as files that only their user can read. A file's name says the service and the
 * family, which is a job with all that it has spawned, so that two runs of a program keep apart.
 * Its lines are the publisher's host, its process, and the port.
 */
final class FolderNames implements NameService {
  private record Entry(String port, FileTime time) {}

  private final Path folder = folder();
  private final String family;
  private final String host;

  FolderNames(String family, String host) {
    this.family = family;
    this.host = host;
  }

  private static Path folder() {
    String chosen = Hints.builder().build().get(Setting.NAMES_DIRECTORY);
    if (!chosen.isEmpty()) {
      return Path.of(chosen);
    }
    Path cache = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
    return (cache.isAbsolute() ? cache : Path.of(System.getProperty("user.home"), ".cache"))
        .resolve("jfabric", "names");
  }

  @Override
  public boolean publish(String service, String port) throws IOException {
    Path file = ownFile(service);
    var _ = read(file); // Removes that of a dead publisher.
    Path draft = Files.createTempFile(Files.createDirectories(folder), "draft", "");
    try {
      Files.writeString(draft, host + "\n" + ProcessHandle.current().pid() + "\n" + port);
      Files.createLink(file, draft);
      return true;
    } catch (FileAlreadyExistsException _) {
      return false;
    } finally {
      Files.delete(draft);
    }
  }

  @Override
  public boolean unpublish(String service, String port) throws IOException {
    Path file = ownFile(service);
    return read(file).filter(entry -> entry.port.equals(port)).isPresent()
        && Files.deleteIfExists(file);
  }

  /** This family's, or else the latest of any other. */
  @Override
  public @Nullable String lookUp(String service) throws IOException {
    Optional<Entry> found = read(ownFile(service));
    if (found.isEmpty() && Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, stemOf(service) + "*")) {
        for (Path file : files) {
          found =
              Stream.concat(found.stream(), read(file).stream())
                  .max(Comparator.comparing(Entry::time));
        }
      }
    }
    return found.map(Entry::port).orElse(null);
  }

  private Optional<Entry> read(Path file) throws IOException {
    try {
      if (!Files.getOwner(file).equals(self())) {
        return Optional.empty(); // Another user's port would be handed this job's key.
      }
      List<String> lines = List.of(Files.readString(file).split("\n", 3));
      if (lines.size() < 3 || (lines.get(0).equals(host) && !isAlive(lines.get(1)))) {
        Files.deleteIfExists(file);
        return Optional.empty();
      }
      return Optional.of(new Entry(lines.get(2), Files.getLastModifiedTime(file)));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  /** The owner of a new file, since a container's user may have no name. */
  private Object self() throws IOException {
    Path probe = Files.createTempFile(folder, "draft", "");
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
    }
  }

  private static boolean isAlive(String pid) {
    return pid.matches("\\d{1,18}") && ProcessHandle.of(Long.parseLong(pid)).isPresent();
  }

  private Path ownFile(String service) {
    return folder.resolve(stemOf(service) + family);
  }

  private static String stemOf(String service) {
    return UUID.nameUUIDFromBytes(service.getBytes(UTF_8)) + ".";
  }

  @Override
  public String toString() {
    return folder + ", which " + Setting.NAMES_DIRECTORY + " sets and all hosts must share";
  }
}
