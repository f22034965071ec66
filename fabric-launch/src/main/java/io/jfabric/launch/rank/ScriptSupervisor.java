package io.jfabric.launch.rank;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The fabric script, which stays beside a rank whose PMI-1 descriptor it has moved. It reads a line
 * for each change of the reason, and acts on the last.
 */
public final class ScriptSupervisor implements ExitSupervisor {
  private final OutputStream pipe;

  public ScriptSupervisor(String pipePath) throws IOException {
    pipe = new FileOutputStream(pipePath, true);
  }

  @Override
  public void abortOnExit(@Nullable String reason) {
    String line = reason == null ? "done" : "owing " + reason.replace('\n', ' ');
    try {
      pipe.write((line + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException _) {
      // The launcher has killed the script, and is about to kill this process.
    }
  }
}
