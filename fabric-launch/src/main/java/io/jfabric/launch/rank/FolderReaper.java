package io.jfabric.launch.rank;

import io.jfabric.internal.live.LiveRank;
import io.jfabric.log.Loggers;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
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
 *
 * <p>The shell is no child of the rank, because the JDK waits for a child in native code, which
 * delays the JVM's exit by 300 ms.
 */
final class FolderReaper implements Consumer<Path> {
  private static final String SCRIPT =
      """
      prefix=$1
      shift
      read -r _
      exec 3<&0
      {
        while IFS= read -r path; do set -- "$@" "$path"; done
        rm -rf -- "$@"
        for path; do
          case ${path%/*} in */"$prefix"*) rmdir -- "${path%/*}" 2> /dev/null; esac
        done
      } <&3 &
      """;

  private @Nullable OutputStream shell;

  @Override
  public void accept(Path folder) {
    if (folder.toString().contains("\n")) {
      return;
    }
    try {
      if (shell == null) {
        shell = startShell();
      }
      shell.write((folder + "\n").getBytes(Charset.forName(System.getProperty("native.encoding"))));
    } catch (IOException e) {
      Loggers.of(FolderReaper.class)
          .debug("If this rank is killed, the next job will remove {}", folder, e);
    }
  }

  /** The JDK closes its end of the pipe with the child, which thus stays until we have another. */
  private static OutputStream startShell() throws IOException {
    Process child =
        new ProcessBuilder(
                "setsid", "/bin/sh", "-c", SCRIPT, "fabric-reaper", LiveRank.SOCKET_FOLDER_PREFIX)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT)
            .start();
    try (OutputStream jdksEnd = child.getOutputStream()) {
      OutputStream ownEnd = new FileOutputStream("/proc/" + child.pid() + "/fd/0");
      jdksEnd.write('\n');
      return ownEnd;
    }
  }
}
