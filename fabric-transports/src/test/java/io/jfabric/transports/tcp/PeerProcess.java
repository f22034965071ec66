package io.jfabric.transports.tcp;

import io.jfabric.Address;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.transports.Contact;
import io.jfabric.transports.Host;
import io.jfabric.transports.Station;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A station in a JVM of its own, which prints its address and then does as its arguments say. */
final class PeerProcess implements AutoCloseable {
  final Process process;
  final Address address;
  private final BufferedReader lines;

  /** Starts one. The wrapper, such as {@code ip netns exec NAME}, comes before {@code java}. */
  PeerProcess(List<String> wrapper, Map<Setting<?>, String> settings, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx64m"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), getClass().getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    settings.forEach((key, value) -> builder.environment().put(key.environmentVariable(), value));
    process = builder.start();
    lines = process.inputReader(StandardCharsets.UTF_8);
    address = Address.parse(next());
  }

  /** The next thing that it says, apart from its log. */
  String next() throws IOException {
    StringBuilder log = new StringBuilder();
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.startsWith("> ")) {
        return line.substring(2);
      }
      log.append(line).append('\n');
    }
    throw new AssertionError("the peer has ended:\n" + log);
  }

  void signal(String name) throws InterruptedException {
    Host.run("kill", "-" + name, Long.toString(process.pid()));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  public static void main(String[] arguments) {
    var _ =
        ProcessHandle.current()
            .parent()
            .orElseThrow()
            .onExit()
            .thenRun(() -> Runtime.getRuntime().halt(1));
    if (arguments[0].equals("flood-and-close-in-a-hook")) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> play(arguments)));
      System.exit(0);
    }
    play(arguments);
  }

  private static void play(String[] arguments) {
    Station station = new Station(new TcpDevice(Hints.builder().build()), true);
    say(station.address());
    Contact contact;
    if (arguments.length > 1) {
      contact = station.connect(Address.parse(arguments[1]));
      station.sleepUntil(() -> contact.link.isReady() || contact.isDown());
    } else {
      station.sleepUntil(() -> !station.accepted.isEmpty());
      contact = station.accepted.getFirst();
    }
    say(contact.isDown() ? contact.downReason : "ready");
    switch (arguments[0]) {
      case "echo" -> contact.afterFrame = () -> contact.send(8, true);
      case "flood-and-exit" -> {
        say(contact.flood());
        System.exit(0);
      }
      case "flood-and-close-in-a-hook" -> {
        // A close also delivers the frame that the kernel took only in part.
        say(contact.flood() + 1);
        station.close();
        return;
      }
      case "flood" -> {
        while (!contact.isDown()) {
          contact.flood();
          station.pollOrSleep(1_000_000);
        }
      }
      case "trickle" -> {
        while (!contact.isDown()) {
          contact.send(8, true);
          contact.received.clear();
          station.pollOrSleep(20_000_000);
        }
      }
      default -> {}
    }
    station.sleepUntil(contact::isDown);
    say(contact.downCode + " " + contact.downReason);
    station.close();
  }

  private static void say(Object text) {
    System.out.println("> " + text);
  }
}
