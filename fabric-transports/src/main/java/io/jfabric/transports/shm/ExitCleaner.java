package io.jfabric.transports.shm;

import io.jfabric.internal.Exits;
import io.jfabric.log.Loggers;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * Removes the folders of devices that are still open when the JVM exits. Shutdown hooks run side by
 * side, and the program's may still communicate, so it leaves the deleting to {@link
 * File#deleteOnExit}, which comes after them all.
 */
final class ExitCleaner {
  private static final Logger LOG = Loggers.of(ExitCleaner.class);
  private static final long PAUSE_NANOS = 10_000_000;

  private final Collection<Path> folders;
  private final Thread hook = Watchdog.newThread("jfabric-shm-exit").unstarted(this::begin);

  private boolean installed;

  ExitCleaner(Collection<Path> folders) {
    this.folders = folders;
  }

  /** Does nothing the second time. */
  synchronized void install() {
    if (installed) {
      return;
    }
    installed = true;
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      begin();
    }
  }

  void uninstall() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      LOG.trace("The JVM is exiting already", exiting);
    }
  }

  private void begin() {
    if (markFiles()) {
      Watchdog.newThread("jfabric-shm-exit").daemon().start(this::markNewFiles);
    }
  }

  /**
   * A file that is made in the JVM's last moment keeps its folder, for the next process to take.
   */
  private void markNewFiles() {
    do {
      LockSupport.parkNanos(PAUSE_NANOS);
    } while (!folders.isEmpty() && markFiles());
  }

  /** Returns false if there is no more to do. */
  private boolean markFiles() {
    try {
      if (!Exits.isFailing()) {
        folders.forEach(folder -> deleteOnExit(folder.toFile()));
        return true;
      }
    } catch (IllegalStateException hooksHaveEnded) {
      LOG.trace("The JVM is deleting its files already", hooksHaveEnded);
    }
    folders.forEach(DomainFolder::remove);
    return false;
  }

  /** The JVM deletes in the reverse order. */
  private static void deleteOnExit(File file) {
    file.deleteOnExit();
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    if (children != null) {
      Stream.of(children).forEach(ExitCleaner::deleteOnExit);
    }
  }
}
