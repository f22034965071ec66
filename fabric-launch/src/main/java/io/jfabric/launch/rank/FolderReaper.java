package io.jfabric.launch.rank;

import io.jfabric.internal.live.LiveRank;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A shell that removes a rank's shared-memory folders and its tools' socket when the rank dies, and
 * the folder of the job's sockets with the last. Other launchers end a failed job by SIGKILL to
 * each rank's process group, so the shell has a session of its own. It holds the rank's standard
 * error, which makes the launcher wait for it.
 */
final class FolderReaper implements Consumer<Path> {
  private static final String SCRIPT =
      "while IFS= read -r path; do set -- \"$@\" \"$path\"; done; rm -rf -- \"$@\"; for path; do"
          + " case ${path%/*} in */"
          + LiveRank.SOCKET_FOLDER_PREFIX
          + "*) rmdir -- \"${path%/*}\" 2> /dev/null; esac; done";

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
