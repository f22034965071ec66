package io.jfabric.launch;

import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.launch.pmi.LaunchEnvironment;
import io.jfabric.launch.pmi.PmiServer;
import io.jfabric.log.Loggers;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The processes, files and cores of one local job, all of which closing ends or gives back. */
final class LocalJob implements PmiServer.Listener, AutoCloseable {
  private static final Duration TERMINATION_GRACE = Duration.ofSeconds(3);

  /** A rank's own child may keep its pipe open for good. */
  private static final Duration OUTPUT_GRACE = Duration.ofSeconds(1);

  private final RankCommand command;
  private final int size;
  private final LinePump.Sink out;
  private final LinePump.Sink err;
  private final Outcome outcome;
  private final Path socketFile;
  private final List<Path> files = new ArrayList<>();
  private final List<Process> processes = new ArrayList<>();
  private final Map<Thread, LinePump> pumps = new LinkedHashMap<>();
  private final AtomicInteger writesUnderWay = new AtomicInteger();
  private final AtomicLong writesDone = new AtomicLong();
  private final Thread hook = new Thread(this::interrupted, "fabric-end-job");
  private @Nullable PmiServer server;
  private @Nullable Pinning pinning;
  private boolean ended;
  private volatile boolean shuttingDown;

  LocalJob(Program program, RankCommand command, int size, LinePump.Sink out, LinePump.Sink err)
      throws IOException {
    this.command = command;
    this.size = size;
    this.out = out;
    this.err = err;
    this.outcome = new Outcome(size);
    Path directory = Files.createTempDirectory("jfabric-");
    socketFile = directory.resolve("pmi");
    program.compiledJar().ifPresent(files::add);
    files.addAll(List.of(socketFile, directory));
    Runtime.getRuntime().addShutdownHook(hook);
  }

  void start(int coresPerRank, Redirect input, boolean prefixed) throws IOException {
    PmiServer pmi = new PmiServer(socketFile, size, this);
    Pinning cores;
    synchronized (this) {
      server = pmi;
      cores = new Pinning(size, ended ? 0 : coresPerRank, this::say);
      pinning = cores;
    }
    int cpusPerRank = Runtime.getRuntime().availableProcessors() / size;
    for (int rank = 0; rank < size; rank++) {
      Map<String, String> properties = new TreeMap<>();
      properties.put(RankMain.LAUNCHER, Long.toString(ProcessHandle.current().pid()));
      properties.put(RankMain.LAUNCHER_FILES, RankCommand.joined(files));
      cores.cpusOf(rank).ifPresent(cpus -> properties.put(RankMain.CPUS, cpus));
      ProcessBuilder builder = new ProcessBuilder(command.words(size, cpusPerRank, properties));
      builder.environment().keySet().removeIf(LaunchEnvironment::isLaunchVariable);
      builder.environment().putAll(pmi.environment(rank));
      startRank(
          rank,
          builder.redirectInput(rank == 0 ? input : Redirect.PIPE),
          prefixed ? "[" + rank + "] " : "",
          pmi);
    }
  }

  /** Returns whether every rank ended well. */
  boolean await() throws InterruptedException {
    Optional<String> cause = outcome.awaitFirstCause();
    end(cause.isPresent());
    awaitOutput();
    // Output that could not be written fails even a job whose ranks have all ended well.
    cause = cause.isPresent() ? cause : outcome.awaitFirstCause();
    if (cause.isPresent() && !shuttingDown) {
      say("fabric: the job failed: " + cause.get());
    }
    return cause.isEmpty();
  }

  /** Every rank has the program's jar open by now, so nothing need be left if we are killed. */
  @Override
  public void allConnected() {
    deleteFiles();
  }

  @Override
  public void leaving(int rank) {
    outcome.leaving(rank);
  }

  @Override
  public void failed(int rank, String what) {
    outcome.failed(rank, what);
  }

  @Override
  public void close() {
    end(true);
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The hook is running.
    }
  }

  private synchronized void startRank(
      int rank, ProcessBuilder builder, String prefix, PmiServer pmi) throws IOException {
    if (ended) {
      outcome.failed(rank, "was not started");
      return;
    }
    Process process = builder.start();
    processes.add(process);
    process.getOutputStream().close();
    pump(rank, process.getInputStream(), out, prefix);
    pump(rank, process.getErrorStream(), err, prefix);
    // Not onExit(), which waits for the pipes when a child of the rank holds them.
    Thread.ofVirtual()
        .start(
            () -> {
              try {
                int status = process.waitFor();
                if (status == 0) {
                  pmi.exited(rank);
                }
                outcome.exited(rank, status);
              } catch (InterruptedException _) {
                outcome.failed(rank, "could not be waited for");
              }
            });
  }

  private void pump(int rank, InputStream from, LinePump.Sink to, String prefix) {
    LinePump.Sink counted =
        (writer, bytes) -> {
          writesUnderWay.incrementAndGet();
          try {
            to.write(writer, bytes);
          } finally {
            writesDone.incrementAndGet();
            writesUnderWay.decrementAndGet();
          }
        };
    LinePump pump = new LinePump(from, counted, prefix);
    Thread thread =
        Thread.ofPlatform()
            .daemon()
            .name("fabric-output-" + rank)
            .uncaughtExceptionHandler(
                (_, e) ->
                    failed(rank, "wrote output that could not be passed on: " + e.getMessage()))
            .start(pump);
    pumps.put(thread, pump);
  }

  /** Waits for as long as output moves, or a slow reader holds it up. */
  private void awaitOutput() throws InterruptedException {
    for (Thread pump : pumps.keySet()) {
      for (long seen = writesDone.get(); !pump.join(OUTPUT_GRACE); seen = writesDone.get()) {
        if (writesUnderWay.get() == 0 && writesDone.get() == seen) {
          pumps.values().forEach(LinePump::flush);
          return;
        }
      }
    }
  }

  private void interrupted() {
    shuttingDown = true;
    end(true);
    // On a thread of its own, since the output may be blocked.
    Thread farewell =
        Thread.ofPlatform()
            .daemon()
            .start(() -> say("fabric: the launcher was interrupted, and has ended the job"));
    try {
      var _ = farewell.join(OUTPUT_GRACE);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void end(boolean failed) {
    if (ended) {
      return;
    }
    ended = true;
    List<ProcessHandle> living =
        processes.stream().filter(Process::isAlive).map(Process::toHandle).toList();
    List<ProcessHandle> children = living.stream().flatMap(ProcessHandle::descendants).toList();
    // Through the handles, since Process.destroy would also close the pipes and lose the last
    // lines.
    living.forEach(ProcessHandle::destroy);
    children.forEach(ProcessHandle::destroy);
    awaitExits();
    living.forEach(ProcessHandle::destroyForcibly);
    children.forEach(ProcessHandle::destroyForcibly);
    awaitExits();
    deleteFiles();
    if (pinning != null) {
      pinning.release();
    }
    try {
      if (server != null) {
        server.close();
      }
      if (failed) {
        reclaimSharedMemory();
      }
    } catch (IOException | FabricException | IllegalArgumentException e) {
      Loggers.of(LocalJob.class).debug("cannot clean up after the job", e);
    }
  }

  private void awaitExits() {
    boolean interrupted = Thread.interrupted();
    long deadline = System.nanoTime() + TERMINATION_GRACE.toNanos();
    for (Process process : processes) {
      try {
        process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Opening a domain makes the provider remove the files of dead processes. */
  private void reclaimSharedMemory() {
    Hints.Builder hints = Hints.builder().provider("shm");
    command
        .property(Setting.SHM_DIRECTORY.property())
        .ifPresent(folder -> hints.set(Setting.SHM_DIRECTORY, folder));
    try (Fabric fabric = Fabric.open(hints.build())) {
      fabric.openDomain().close();
    }
  }

  private void deleteFiles() {
    for (Path file : files) {
      try {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        say("fabric: cannot delete " + file + ": " + e);
      }
    }
  }

  private void say(String line) {
    try {
      err.write(this, (line + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException _) {
      // There is nowhere else to say it; the exit code still tells.
    }
  }
}
