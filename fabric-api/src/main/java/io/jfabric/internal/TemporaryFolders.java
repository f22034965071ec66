package io.jfabric.internal;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The folders and sockets that should not outlive this process. Their users make and remove them,
 * and a launched rank arranges for their removal if it is killed. Thread-safe.
 */
public final class TemporaryFolders {
  private static final Set<Path> FOLDERS = new HashSet<>();
  private static @Nullable Consumer<Path> listener;

  private TemporaryFolders() {}

  /** The path must be absolute, and never be used again once the folder is removed. */
  public static synchronized void made(Path folder) {
    FOLDERS.add(folder);
    if (listener != null) {
      listener.accept(folder);
    }
  }

  public static synchronized void removed(Path folder) {
    FOLDERS.remove(folder);
  }

  /** Tells the listener of each folder that there is or will be. */
  public static synchronized void watch(Consumer<Path> newListener) {
    listener = newListener;
    FOLDERS.forEach(newListener);
  }
}
