package io.jfabric.transports.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Address;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Completion;
import io.jfabric.CompletionLevel;
import io.jfabric.CompletionQueue;
import io.jfabric.Operation;
import io.jfabric.Peer;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What only separate processes can show. */
@DisabledOnOs(OS.WINDOWS)
class ShmProcessesTest {
  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void endProcesses() throws InterruptedException {
    for (Process process : started) {
      process.destroyForcibly().waitFor();
    }
  }

  private Process start(ShmEndpoint test, String role) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                OtherSide.class.getName(),
                folder.toString(),
                test.endpoint.address().toString(),
                role)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    started.add(process);
    return process;
  }

  private static Peer peerOf(ShmEndpoint test, Process process) {
    return test.peers.insert(
        Address.parse(
            process
                .inputReader()
                .lines()
                .filter(line -> line.startsWith("shm://"))
                .findFirst()
                .orElseThrow()));
  }

  private static void signal(Process process, String signal) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
                .start()
                .waitFor())
        .isZero();
  }

  private int folders() {
    return folder.toFile().list().length;
  }

  @Test
  void aCompletedSendArrivesThoughItsSenderHaltedAndItsFilesWereReclaimed() throws Exception {
    try (ShmEndpoint test = new ShmEndpoint(folder)) {
      Process process = start(test, "send-and-halt");
      Peer sender = peerOf(test, process);
      process.waitFor();
      assertThat(folders()).isEqualTo(2);
      new ShmEndpoint(folder).close();
      assertThat(folders()).isEqualTo(1);

      assertThat(test.receive(sender, 1)).isEqualTo(42);
      assertThatThrownBy(() -> test.receive(sender, 1))
          .hasMessageContaining(sender.address().toString());
    }
    assertThat(folders()).isZero();
  }

  @Test
  void aFrameThatItsWriterDiedInIsNeverDeliveredButThoseBeforeItAre() throws Exception {
    try (ShmEndpoint test = new ShmEndpoint(folder)) {
      Process process = start(test, "halt-in-mid-frame");
      Peer sender = peerOf(test, process);
      assertThat(process.waitFor()).isZero();

      assertThat(test.receive(sender, 1)).isEqualTo(42);
      assertThatThrownBy(() -> test.receive(sender, 1))
          .hasMessageContainingAll(sender.address().toString(), "process has ended");
      assertThat(test.endpoint.statistics().unexpectedMessages()).isZero();
    }
  }

  @Test
  void anExitWithoutClosingLeavesNoFile() throws Exception {
    try (ShmEndpoint test = new ShmEndpoint(folder)) {
      assertThat(start(test, "exit-unclosed").waitFor()).isZero();
      assertThat(folders()).isEqualTo(1);
      assertThat(test.receive(Peer.ANY, 1)).isEqualTo(42);
    }
  }

  @Test
  void aStoppedProcessIsAliveAndItsAllocatedMemoryIsReachedWithoutItButAKilledOneFailsByName()
      throws Exception {
    try (ShmEndpoint test = new ShmEndpoint(folder)) {
      Process process = start(test, "serve");
      Peer server = peerOf(test, process);
      long key = test.receive(server, 1);
      signal(process, "STOP");

      long[] value = {40};
      test.perform(
          Operation.create()
              .write(server, key, 0)
              .buffer(MemorySegment.ofArray(value))
              .level(CompletionLevel.DELIVERY));
      test.perform(
          Operation.create()
              .atomic(server, key, 0, AtomicOperator.SUM, AtomicType.INT64)
              .buffer(MemorySegment.ofArray(new long[] {2})));
      test.perform(Operation.create().read(server, key, 0).buffer(MemorySegment.ofArray(value)));
      assertThat(value).containsExactly(42);

      test.send(server, 2, 100);
      assertThat(test.endpoint.tryReceiveTagged(MemorySegment.NULL, server, 3, 0, "tied")).isTrue();
      assertThat(test.queue.await(Completion.create(), Duration.ofMillis(1200)))
          .isEqualTo(CompletionQueue.Result.EMPTY);
      new ShmEndpoint(folder).close();
      assertThat(folders()).as("a live job's files are not reclaimed").isEqualTo(2);
      signal(process, "CONT");
      assertThat(test.receive(server, 2)).isEqualTo(142);

      process.destroyForcibly().waitFor();
      Completion entry = Completion.create();
      assertThat(test.queue.await(entry, ShmEndpoint.PATIENCE))
          .isEqualTo(CompletionQueue.Result.ERROR_AVAILABLE);
      assertThat(test.queue.readError(entry).errorMessage())
          .contains(server.address().toString(), "process has ended");
    }
  }

  @Test
  void nothingThatHappensInsideAProcessMakesItLookDead() throws Exception {
    try (ShmEndpoint test = new ShmEndpoint(folder)) {
      // Closing any descriptor of a file drops the process's lock on it.
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Files.newInputStream(file).close();
        }
      }
      runInAnotherCopyOfTheLibrary(test);
      assertThat(test.receive(Peer.ANY, 1)).isEqualTo(42);

      Thread.currentThread().interrupt();
      try (ShmEndpoint interrupted = new ShmEndpoint(folder)) {
        assertThat(
                interrupted.endpoint.tryInjectTagged(
                    MemorySegment.ofArray(new long[] {7}), interrupted.peer(test), 1))
            .isTrue();
        test.domain.progress();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(test.receive(Peer.ANY, 1)).isEqualTo(7);

        assertThat(start(test, "send-and-close").waitFor()).isZero();
        assertThat(folders()).isEqualTo(2);
        assertThat(test.receive(Peer.ANY, 1)).isEqualTo(42);
      }
    }
  }

  private void runInAnotherCopyOfTheLibrary(ShmEndpoint test) throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    try (URLClassLoader copy =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      String[] args = {folder.toString(), test.endpoint.address().toString(), "send-and-close"};
      copy.loadClass(OtherSide.class.getName())
          .getMethod("main", String[].class)
          .invoke(null, (Object) args);
    }
  }
}
