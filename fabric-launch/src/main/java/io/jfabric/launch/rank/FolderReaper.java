package io.jfabric.launch.rank;

import io.jfabric.log.Loggers;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A shell that removes a rank's shared-memory folders when the rank dies. Other launchers end a
 * failed job by SIGKILL to each rank's process group, so the shell has a session of its own. It
 * holds the rank's standard error, which makes the launcher wait for it.
 */
final class FolderReaper implements Consumer<Path> {
  private static final String SCRIPT =
      "while IFS= read -r folder; do set -- \"$@\" \"$folder\"; done; exec rm -rf -- \"$@\"";

  private @Nullable Process shell;

  @Override
  public void accept(Path folder) {
    if (folder.toString().contains("\n")) {
      return;
    }
    try {
      if (shell == null) {
        shell =
            new ProcessBuilder("setsid", "/bin/sh", "-c", SCRIPT, "fabric-reaper")
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT)
                .start();
      }
      shell
          .getOutputStream()
          .write((folder + "\n").getBytes(Charset.forName(System.getProperty("native.encoding"))));
      shell.getOutputStream().flush();
    } catch (IOException e) {
      Loggers.of(FolderReaper.class)
          .debug("If this rank is killed, the next job will remove {}", folder, e);
    }
  }
}
