package io.jfabric.launch.host;

import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.launch.cores.Pinning;
import io.jfabric.launch.join.LaunchEnvironment;
import io.jfabric.launch.pmi.PmiListener;
import io.jfabric.launch.pmi.RankEvents;
import io.jfabric.log.Loggers;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The processes, files and cores of a job on the host that this JVM runs on. */
public final class LocalHost implements Host {
  private static final Duration TERMINATION_GRACE = Duration.ofSeconds(3);

  private final HostPlan plan;
  private final Streams streams;
  private final JobOutput output;
  private final Path socketFile;
  private final PmiListener listener;
  private final List<Path> files;
  private final List<Process> processes = new ArrayList<>();
  private final List<Thread> waiters = new ArrayList<>();
  private final List<ProcessHandle> terminated = new ArrayList<>();
  private @Nullable Pinning pinning;
  private @Nullable File directory;
  private boolean ending;
  private boolean failed;
  private boolean ended;
  private volatile boolean killing;

  /** Deletes the temporary files once every rank has them open, or at the end. */
  public LocalHost(HostPlan plan, List<Path> temporaryFiles, Streams streams, RankEvents events)
      throws IOException {
    this.plan = plan;
    this.streams = streams;
    output = new JobOutput(events, plan.prefixed());
    Path folder = Files.createTempDirectory("jfabric-");
    socketFile = folder.resolve("pmi");
    files = new ArrayList<>(temporaryFiles);
    files.addAll(List.of(socketFile, folder));
    try {
      // Nothing need be left if we are killed after the ranks have connected.
      listener = new PmiListener(socketFile, plan.ranks(), events, this::deleteFiles);
    } catch (IOException e) {
      deleteFiles();
      throw e;
    }
  }

  /** Sets the ranks' working directory, which is otherwise this JVM's. */
  public LocalHost workingIn(Path folder) {
    directory = folder.toFile();
    return this;
  }

  @Override
  public void start() throws IOException {
    int count = plan.ranks().size();
    Pinning cores;
    synchronized (this) {
      cores = new Pinning(count, ending ? 0 : plan.coresPerRank(), streams.err()::say);
      pinning = cores;
    }
    for (int localRank = 0; localRank < count; localRank++) {
      startRank(plan.ranks().get(localRank), builderFor(localRank, cores.cpusOf(localRank)));
    }
  }

  /** After {@link #start}: the way to rank 0, if its input is {@link Redirect#PIPE}. */
  public synchronized OutputStream inputOfFirstRank() {
    return processes.isEmpty()
        ? OutputStream.nullOutputStream()
        : processes.getFirst().getOutputStream();
  }

  @Override
  public void reply(int rank, String lines) {
    listener.reply(rank, lines);
  }

  @Override
  public synchronized void terminate(boolean jobFailed) {
    if (ending) {
      return;
    }
    ending = true;
    failed = jobFailed;
    for (int localRank = 0; localRank < processes.size(); localRank++) {
      // Through the handle, since Process.destroy would also close the pipes and lose the last
      // lines.
      ProcessHandle process = processes.get(localRank).toHandle();
      if (process.isAlive()) {
        List<ProcessHandle> children = process.descendants().toList();
        terminated.add(process);
        terminated.addAll(children);
        // A signal would change the exit code of a rank that is shutting down by itself.
        if (!listener.isExiting(plan.ranks().get(localRank))) {
          process.destroy();
        }
        children.forEach(ProcessHandle::destroy);
      }
    }
  }

  @Override
  public synchronized void awaitEnd() throws InterruptedException {
    if (ended) {
      return;
    }
    awaitExits();
    killing = true;
    terminated.forEach(ProcessHandle::destroyForcibly);
    awaitExits();
    listener.close();
    ended = true;
    deleteFiles();
    if (pinning != null) {
      pinning.release();
    }
    if (failed) {
      reclaimSharedMemory();
    }
  }

  @Override
  public void awaitOutput() throws InterruptedException {
    output.await();
  }

  private ProcessBuilder builderFor(int localRank, Optional<String> cpus) {
    int rank = plan.ranks().get(localRank);
    int count = plan.ranks().size();
    Map<String, String> properties = new TreeMap<>();
    properties.put(RankCommand.LAUNCHER, Long.toString(ProcessHandle.current().pid()));
    properties.put(RankCommand.LAUNCHER_FILES, RankCommand.joined(files));
    cpus.ifPresent(list -> properties.put(RankCommand.CPUS, list));
    ProcessBuilder builder = new ProcessBuilder().directory(directory);
    Map<String, String> variables = builder.environment();
    variables.keySet().removeIf(LaunchEnvironment::isLaunchVariable);
    variables.putAll(plan.environment());
    variables.put(PmiListener.SOCKET_VARIABLE, socketFile.toString());
    variables.put("PMI_ID", Integer.toString(rank));
    variables.putAll(LaunchEnvironment.openMpiVariables(rank, plan.size(), localRank, count));
    int cpusPerRank = Runtime.getRuntime().availableProcessors() / count;
    return builder.command(plan.command().words(count, cpusPerRank, variables, properties));
  }

  private synchronized void startRank(int rank, ProcessBuilder builder) throws IOException {
    if (ending) {
      return;
    }
    boolean hasInput = rank == 0 && streams.input() != Redirect.DISCARD;
    Process process = builder.redirectInput(hasInput ? streams.input() : Redirect.PIPE).start();
    processes.add(process);
    if (!hasInput) {
      process.getOutputStream().close();
    }
    output.pump(rank, process.getInputStream(), streams.out());
    output.pump(rank, process.getErrorStream(), streams.err());
    waiters.add(
        Thread.ofPlatform()
            .daemon()
            .name("fabric-wait-" + rank)
            .start(() -> reportExit(rank, process)));
  }

  /**
   * Not by {@link Process#onExit}, which waits for the pipes when a child of the rank holds them.
   */
  private void reportExit(int rank, Process process) {
    try {
      int status = process.waitFor();
      if (!killing) {
        listener.exited(rank, status);
      }
    } catch (InterruptedException e) {
      throw new AssertionError("nothing interrupts this thread", e);
    }
  }

  private void awaitExits() throws InterruptedException {
    long deadlineNanos = System.nanoTime() + TERMINATION_GRACE.toNanos();
    for (Thread waiter : waiters) {
      TimeUnit.NANOSECONDS.timedJoin(waiter, deadlineNanos - System.nanoTime());
    }
  }

  /** Opening a domain makes the provider remove the files of dead processes. */
  private void reclaimSharedMemory() {
    try {
      Hints.Builder hints = Hints.builder().provider("shm");
      plan.command()
          .property(Setting.SHM_DIRECTORY.property())
          .or(
              () ->
                  Optional.ofNullable(
                      plan.environment().get(Setting.SHM_DIRECTORY.environmentVariable())))
          .ifPresent(folder -> hints.set(Setting.SHM_DIRECTORY, folder));
      try (Fabric fabric = Fabric.open(hints.build())) {
        fabric.openDomain().close();
      }
    } catch (FabricException | IllegalArgumentException e) {
      Loggers.of(LocalHost.class).debug("cannot clean up after the job", e);
    }
  }

  private void deleteFiles() {
    for (Path file : files) {
      try {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        streams.err().say("fabric: cannot delete " + file + ": " + e);
      }
    }
  }
}
