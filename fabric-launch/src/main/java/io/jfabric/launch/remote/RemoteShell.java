package io.jfabric.launch.remote;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * How to reach other hosts.
 *
 * @param command a program that is given a host and a command after these words
 * @param library the class path of the agent, the same on every host
 */
public record RemoteShell(List<String> command, List<Path> library) {
  /** A terminal would mangle the frames. */
  public static final List<String> SSH = List.of("ssh", "-T");

  /** Ctrl-C reaches the launcher's children too, and this one must live to end the ranks. */
  Process open(String host) throws IOException {
    List<String> words =
        new ArrayList<>(List.of("/bin/sh", "-c", "trap '' INT; exec \"$@\"", "fabric"));
    words.addAll(command);
    words.addAll(List.of(host, "/bin/sh"));
    return new ProcessBuilder(words).start();
  }
}
