package io.jfabric.reserve;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.internal.Text;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The table of reservations, in a folder that exists only while something is held.
 *
 * <pre>
 * table           a line for each holding: PROCESS BUSY-SET TAG; replaced whole
 * PROCESS.alive   locked by that process, so the system unlocks it when the process dies
 * </pre>
 *
 * Asynchronous channels hold the locks, because an interrupt closes a plain one.
 */
final class Ledger {
  private static final int MAX_HOLDINGS = 65_536;
  private static final int MAX_TABLE_BYTES = 16 << 20;
  private static final String ALIVE = ".alive";
  private static final Pattern ALIVE_FILE = Pattern.compile("\\d{1,18}-[0-9a-f]{1,16}\\.alive");

  /**
   * A literal is one object in the JVM, even if this class is loaded twice; file locks are the
   * JVM's too.
   */
  private static final Object JVM_LOCK = "io.jfabric.reserve.Ledger";

  /**
   * Closing any channel to a file drops the JVM's lock on it, so every copy of this class must know
   * its own.
   */
  private static final String PROCESS =
      (String)
          System.getProperties()
              .computeIfAbsent(
                  "io.jfabric.reserve.process",
                  _ ->
                      ProcessHandle.current().pid()
                          + "-"
                          + Long.toHexString(UUID.randomUUID().getLeastSignificantBits()));

  private static final Map<Path, AsynchronousFileChannel> SIGNS_OF_LIFE = new HashMap<>();

  private final Path directory;

  Ledger(Path directory) {
    this.directory = directory.toAbsolutePath();
  }

  /** Runs a change alone among all threads and processes. One that throws changes nothing. */
  <T> T update(Function<Table, T> change) {
    synchronized (JVM_LOCK) {
      try {
        try (var _ = FolderLock.acquire(directory)) {
          List<Holding> recorded = read();
          Set<String> living = sweep();
          List<Holding> before =
              recorded.stream().filter(held -> living.contains(held.process())).toList();
          Table table = new Table(before, PROCESS);
          List<Holding> after = before;
          try {
            T result = change.apply(table);
            after = table.holdings();
            return result;
          } finally {
            save(recorded, after);
          }
        } finally {
          removeIfEmpty();
        }
      } catch (IOException e) {
        throw new FabricException(
            ErrorCode.EIO,
            "cannot keep reservations in "
                + directory
                + " ("
                + e
                + "): name another folder in "
                + Reservations.DIRECTORY_VARIABLE,
            e);
      }
    }
  }

  /** Any user of the host can write here, so nothing about the file is taken on trust. */
  private List<Holding> read() throws IOException {
    Path file = directory.resolve("table");
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      throw damaged(null);
    }
    String text =
        new String(Text.readBytes(file, MAX_TABLE_BYTES, "the table"), StandardCharsets.UTF_8);
    List<Holding> holdings = new ArrayList<>();
    for (Iterator<String> lines = Text.withoutMark(text).lines().iterator(); lines.hasNext(); ) {
      String line = lines.next().strip();
      if (holdings.size() > MAX_HOLDINGS) {
        throw damaged(null);
      } else if (!line.isEmpty()) {
        holdings.add(parse(line));
      }
    }
    return holdings;
  }

  private static Holding parse(String line) throws IOException {
    String[] words = line.split("\\s+", 3);
    try {
      return new Holding(
          words[0],
          URLDecoder.decode(words.length == 2 ? "" : words[2], StandardCharsets.UTF_8),
          BusySet.parse(words[1]));
    } catch (IndexOutOfBoundsException | IllegalArgumentException | FabricException e) {
      throw damaged(e);
    }
  }

  private static IOException damaged(@Nullable Exception cause) {
    return new IOException("the file \"table\" is damaged and can be deleted", cause);
  }

  /** Deletes the files of dead processes, and returns the living. */
  private Set<String> sweep() throws IOException {
    Set<String> living = new HashSet<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(
            directory, file -> ALIVE_FILE.matcher(file.getFileName().toString()).matches())) {
      for (Path file : files) {
        String process = file.getFileName().toString().replace(ALIVE, "");
        if (process.equals(PROCESS) || isLocked(file)) {
          living.add(process);
        } else {
          Files.deleteIfExists(file);
        }
      }
    }
    return living;
  }

  private static boolean isLocked(Path file) throws IOException {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    try (var channel =
        AsynchronousFileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    }
  }

  private void save(List<Holding> recorded, List<Holding> holdings) throws IOException {
    Path alive = directory.toRealPath().resolve(PROCESS + ALIVE);
    boolean holds = holdings.stream().anyMatch(held -> held.process().equals(PROCESS));
    if (holds && !Files.exists(alive)) {
      AsynchronousFileChannel channel = FolderLock.createShared(alive);
      SIGNS_OF_LIFE.put(alive, channel);
      if (channel.tryLock() == null) {
        throw new IOException("another process has locked " + alive);
      }
    }
    if (!holdings.equals(recorded)) {
      write(holdings);
    }
    if (!holds) {
      Files.deleteIfExists(alive);
      AsynchronousFileChannel channel = SIGNS_OF_LIFE.remove(alive);
      if (channel != null) {
        channel.close();
      }
    }
  }

  private void write(List<Holding> holdings) throws IOException {
    Path next = directory.resolve("table.next");
    Files.deleteIfExists(next);
    if (holdings.isEmpty()) {
      Files.deleteIfExists(directory.resolve("table"));
      return;
    }
    String text =
        holdings.stream()
            .map(
                held ->
                    held.process()
                        + " "
                        + held.busySet()
                        + " "
                        + URLEncoder.encode(held.tag(), StandardCharsets.UTF_8)
                        + "\n")
            .collect(Collectors.joining());
    if (holdings.size() > MAX_HOLDINGS || text.length() > MAX_TABLE_BYTES) {
      throw new FabricException(
          ErrorCode.ENOSPC,
          "the host's table would have "
              + holdings.size()
              + " holdings in "
              + text.length()
              + " bytes, and the limits are "
              + MAX_HOLDINGS
              + " and "
              + MAX_TABLE_BYTES
              + "; release some first");
    }
    try (var channel = FolderLock.createShared(next)) {
      FolderLock.write(channel, StandardCharsets.UTF_8.encode(text), 0);
    }
    Files.move(next, directory.resolve("table"), StandardCopyOption.ATOMIC_MOVE);
  }

  private void removeIfEmpty() {
    try {
      if (Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
        Files.delete(directory);
      }
    } catch (IOException _) {
      // It is in use, or another user's to remove.
    }
  }
}
