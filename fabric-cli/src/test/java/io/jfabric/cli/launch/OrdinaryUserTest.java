package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The command for a user without privileges, whose numbers have commas and whose paths spaces. */
class OrdinaryUserTest extends ShellFixture {
  private static final String NOBODY = "65534";

  private Path home;

  @Test
  void runsAndSoaksOnEveryRealProvider() throws Exception {
    install();

    for (String provider : List.of("shm", "tcp")) {
      Shell.Result run =
          fabric("run", "-n", "2", "--provider", provider, "my ring/Neighbours.java");
      assertThat(run.lines()).hasSize(2);
      assertThat(run.err()).doesNotContainIgnoringCase("warn");
    }
    assertThat(fabric("soak", "--provider", "auto", "--seeds", "2").lines())
        .endsWith("passed 2 of 2");
    assertThat(
            fabric("perf", "--provider", "gni-sim", "--test", "latency", "--bytes", "8")
                .lines()
                .getLast())
        .matches("\\d+(\\.\\d+)?");
    assertThat(home.resolve("s h m")).isEmptyDirectory();
  }

  /** Copies the command to where any user can read it. */
  private void install() throws Exception {
    home = Files.createDirectory(folder.resolve("my home"));
    List<String> classPath = new ArrayList<>();
    for (String entry : Shell.CLASS_PATH.split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && Files.exists(Path.of(entry))) {
        Path copy =
            home.resolve("part " + classPath.size() + (entry.endsWith(".jar") ? ".jar" : ""));
        copy(Path.of(entry), copy);
        classPath.add(copy.toString());
      }
    }
    copy(Path.of(Shell.FABRIC), home.resolve("fabric"));
    copy(
        Path.of(Shell.NEIGHBOURS),
        Files.createDirectory(folder.resolve("my ring")).resolve("Neighbours.java"));
    Map<String, String> environment = shell.environment;
    environment.put("HOME", home.toString());
    environment.put("FABRIC_CLI_CLASS_PATH", String.join(File.pathSeparator, classPath));
    environment.put(
        "FABRIC_SHM_DIRECTORY", Files.createDirectory(home.resolve("s h m")).toString());
    environment.merge("JAVA_TOOL_OPTIONS", " -Duser.language=de -Duser.country=DE", String::concat);
    if (isRoot()) {
      Shell.needs("setpriv");
      shell.run("chown", "-R", NOBODY, folder.toString()).succeeded();
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  private Shell.Result fabric(String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    if (isRoot()) {
      command.addAll(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
    }
    command.add(home.resolve("fabric").toString());
    command.addAll(List.of(arguments));
    return shell.run(command.toArray(String[]::new)).succeeded();
  }
}
