package io.jfabric.launch;

import static java.util.Objects.requireNonNullElse;

import io.jfabric.launch.pmi.Failure;
import io.jfabric.launch.threads.ThreadJob;
import io.jfabric.launch.threads.ThreadRank;
import io.jfabric.spawn.Command;
import io.jfabric.spawn.Spawner;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Spawns for a real rank, under any launcher: threads for a thread, and else processes. */
public final class LocalSpawner implements Spawner {
  public LocalSpawner() {}

  @Override
  public void start(
      List<Command> commands, String provider, String parent, Consumer<@Nullable String> onEnd)
      throws IOException {
    Callable<Optional<Failure>> job;
    if (ThreadRank.currentJob() != null) {
      SpawnedClasses classes = new SpawnedClasses(commands, parent);
      job = () -> runThreads(classes, provider);
    } else {
      ProcessSpawner spawner = new ProcessSpawner(commands, provider, parent);
      job = () -> runProcesses(spawner);
    }
    Thread.ofPlatform().daemon().name("fabric-spawn").start(() -> onEnd.accept(failureOf(job)));
  }

  private static Optional<Failure> runThreads(SpawnedClasses classes, String provider)
      throws IOException, InterruptedException {
    int size = LocalLauncher.checkedSize(classes.size());
    try (classes;
        ThreadJob job = new ThreadJob("the spawned job", size, null, null)) {
      return job.run(
          classes::classesOf, classes::run, provider, InputStream.nullInputStream(), false);
    }
  }

  private static Optional<Failure> runProcesses(ProcessSpawner spawner)
      throws IOException, InterruptedException {
    try (spawner) {
      return spawner.run();
    }
  }

  private static @Nullable String failureOf(Callable<Optional<Failure>> job) {
    try {
      return job.call().map(Failure::summary).orElse(null);
    } catch (Exception e) {
      return requireNonNullElse(e.getMessage(), e.toString());
    }
  }
}
