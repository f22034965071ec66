package io.jfabric.cli.launch;

import io.jfabric.internal.Text;
import io.jfabric.launch.HostList;
import io.jfabric.launch.LocalLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where {@code fabric run} starts its ranks, and with which variables. */
final class HostOptions {
  @Option(
      names = "--hosts",
      paramLabel = "HOST[:SLOTS],...",
      description = "Starts the ranks on these hosts, through ssh.")
  private List<String> hosts = new ArrayList<>();

  @Option(
      names = "--hostfile",
      paramLabel = "FILE",
      description = "The same, from a host file of Open MPI, MPICH or MPJ Express.")
  private @Nullable Path hostFile;

  @Option(
      names = "--remote-shell",
      paramLabel = "PROGRAM",
      description = "Is called with a host and a command, in place of ssh.")
  private @Nullable String remoteShell;

  @Option(
      names = "--env",
      paramLabel = "NAME[=VALUE]",
      description = "A variable for the ranks; without a value, this command's. May be repeated.")
  private List<String> variables = new ArrayList<>();

  boolean namesHosts() {
    return !hosts.isEmpty() || hostFile != null;
  }

  void applyTo(LocalLauncher launcher) throws IOException {
    if (!hosts.isEmpty() && hostFile != null) {
      throw new IllegalArgumentException("--hosts cannot go with --hostfile: drop one");
    } else if (hostFile != null) {
      if (!Files.isReadable(hostFile) || Files.isDirectory(hostFile)) {
        throw new IllegalArgumentException(
            "cannot read the host file " + hostFile.toAbsolutePath());
      }
      launcher.hosts(HostList.read(hostFile));
    } else if (!hosts.isEmpty()) {
      launcher.hosts(HostList.parse(String.join(",", hosts)));
    }
    if (remoteShell != null) {
      launcher.remoteShell(remoteShell);
    }
    launcher.environment(environment());
  }

  Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>();
    for (String variable : variables) {
      String[] parts = variable.split("=", 2);
      String value = parts.length == 2 ? parts[1] : System.getenv(variable);
      if (parts[0].isEmpty() || value == null) {
        throw new IllegalArgumentException(
            "--env \""
                + Text.shown(variable)
                + "\" names no variable that is set: write NAME=VALUE, or export NAME");
      }
      environment.put(parts[0], value);
    }
    return environment;
  }
}
