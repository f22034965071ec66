package io.jfabric.spawn;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts a job on the calling rank's host. */
public interface Spawner {
  /**
   * Returns once the job is starting.
   *
   * @param provider that of the caller, which the new ranks must use too
   * @param parent a secret for their {@link Origin}
   * @param onEnd is told, on another thread, why the job failed, or null if it ended well
   * @throws IllegalArgumentException if a command cannot be run
   */
  void start(
      List<Command> commands, String provider, String parent, Consumer<@Nullable String> onEnd)
      throws IOException;
}
