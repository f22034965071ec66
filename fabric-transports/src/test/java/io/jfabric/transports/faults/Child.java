package io.jfabric.transports.faults;

import io.jfabric.Address;
import io.jfabric.transports.Host;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A JVM that plays one of the {@link Roles}. */
final class Child implements AutoCloseable {
  /**
   * With {@code -Dfaults.full=true}, the tests take the sizes that are too slow for every build.
   */
  static final boolean FULL_SIZE = Boolean.getBoolean("faults.full");

  final Process process;
  final Address address;
  final List<String> log = new ArrayList<>();
  private final BufferedReader output;

  Child(String provider, Path folder, Object... role) throws IOException {
    this(List.of(), provider, folder, role);
  }

  Child(List<String> jvmOptions, String provider, Path folder, Object... role) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Roles.class.getName()));
    command.addAll(List.of(provider, folder.toString()));
    Stream.of(role).map(Object::toString).forEach(command::add);
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    output = process.inputReader(StandardCharsets.UTF_8);
    address = Address.parse(answer());
  }

  /** The next thing that the role says. Other lines are its log. */
  String answer() throws IOException {
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.startsWith(Roles.ANSWER)) {
        return line.substring(Roles.ANSWER.length());
      }
      log.add(line);
    }
    throw new AssertionError("the other process has ended:\n" + String.join("\n", log));
  }

  long number() throws IOException {
    return Long.parseLong(answer());
  }

  /** Lets a role go on that waits for the test. */
  void proceed() throws IOException {
    tell("");
  }

  void tell(Object line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
    process.getOutputStream().flush();
  }

  void signal(String name) throws InterruptedException {
    Host.run("sh", "-c", "kill -" + name + " " + process.pid());
  }

  /** Returns once every thread of the process has stopped, which is later than the signal. */
  void stop() throws Exception {
    signal("STOP");
    while (!isStopped()) {
      Thread.sleep(1);
    }
  }

  private boolean isStopped() throws IOException {
    try (Stream<Path> threads =
        Files.list(Path.of("/proc", Long.toString(process.pid()), "task"))) {
      for (Path thread : threads.toList()) {
        if (!Files.readString(thread.resolve("stat")).contains(") T ")) {
          return false;
        }
      }
      return true;
    } catch (NoSuchFileException threadEnded) {
      return false;
    }
  }

  void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
