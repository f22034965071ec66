package io.jfabric.tools.live;

import io.jfabric.internal.live.LiveRank;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Both sides of {@code fabric status}. It makes a folder for each process that may be a rank. A
 * rank that finds its folder marks it as taken, and then writes the answer there.
 */
public final class StatusRequest {
  private static final String TAKEN = "taken";
  private static final String ANSWER = "answer";
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration PATIENCE_UNTIL_TAKEN = Duration.ofSeconds(6);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private StatusRequest() {}

  /** The first answer of any of these processes; empty if none is a rank that can answer. */
  public static Optional<String> ask(List<Long> pids) throws IOException, InterruptedException {
    List<Path> folders = new ArrayList<>();
    try {
      for (long pid : pids) {
        Path folder = LiveRank.statusFolder(pid);
        remove(folder);
        folders.add(Files.createDirectory(folder));
      }
      long startNanos = System.nanoTime();
      while (true) {
        for (Path folder : folders) {
          if (Files.exists(folder.resolve(ANSWER))) {
            return Optional.of(Files.readString(folder.resolve(ANSWER)));
          }
        }
        boolean taken = folders.stream().anyMatch(folder -> Files.exists(folder.resolve(TAKEN)));
        if (System.nanoTime() - startNanos > (taken ? PATIENCE : PATIENCE_UNTIL_TAKEN).toNanos()) {
          return Optional.empty();
        }
        Thread.sleep(POLL);
      }
    } finally {
      for (Path folder : folders) {
        remove(folder);
      }
    }
  }

  /** Answers once, and only to this process's own user. */
  static void answer(Path folder, Supplier<String> status) {
    try {
      if (Files.exists(folder.resolve(TAKEN)) || !isOwn(folder)) {
        return;
      }
      Files.createFile(folder.resolve(TAKEN));
      Files.move(
          Files.writeString(folder.resolve(ANSWER + ".new"), status.get()), folder.resolve(ANSWER));
    } catch (IOException e) {
      Loggers.of(StatusRequest.class)
          .debug("another rank has answered first, or nobody waits any more", e);
    }
  }

  private static boolean isOwn(Path folder) throws IOException {
    Path probe = Files.createTempFile(LiveRank.meetingPlace(), "jfabric-owner-", "");
    try {
      return Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(probe));
    } finally {
      Files.delete(probe);
    }
  }

  private static void remove(Path folder) throws IOException {
    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      // Renamed first, so that a rank which is still at work can add nothing.
      Path gone =
          Files.move(folder, folder.resolveSibling(folder.getFileName() + "." + System.nanoTime()));
      for (String name : List.of(TAKEN, ANSWER + ".new", ANSWER, "")) {
        Files.deleteIfExists(gone.resolve(name));
      }
    }
  }
}
