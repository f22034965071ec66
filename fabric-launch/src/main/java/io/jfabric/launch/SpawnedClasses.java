package io.jfabric.launch;

import io.jfabric.Job;
import io.jfabric.launch.load.ProgramClasses;
import io.jfabric.spawn.Command;
import io.jfabric.spawn.Origin;
import java.io.IOException;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The programs of a job that a rank spawns within its own JVM, as a thread or in a simulation. They
 * see the classes of their own class paths, and then the parent's.
 */
public final class SpawnedClasses implements AutoCloseable {
  private record Part(
      ProgramClasses classes, String mainClass, List<String> arguments, int index) {}

  private final String parent;
  private final List<Part> byRank = new ArrayList<>();
  private final List<Program> programs = new ArrayList<>();
  private final List<URLClassLoader> loaders = new ArrayList<>();

  /**
   * Finds the programs, for the calling rank.
   *
   * @throws IllegalArgumentException if a command is no Java program
   */
  public SpawnedClasses(List<Command> commands, String parent) throws IOException {
    this.parent = parent;
    try {
      for (int index = 0; index < commands.size(); index++) {
        byRank.addAll(
            Collections.nCopies(commands.get(index).ranks(), partOf(commands.get(index), index)));
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private Part partOf(Command command, int index) throws IOException {
    JavaCommand java =
        JavaCommand.of(command)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "ranks that share a JVM can spawn only a class, a jar or a source file, by itself or after java"));
    ProgramClasses callers = ProgramClasses.ofCallingRank();
    Program program =
        java.isFile()
            ? Program.resolve(java.program(), java.classPath(), java.jvmOptions(), SourceCache.NONE)
            : null;
    if (program != null) {
      programs.add(program);
      program.deleteAtExit();
    }
    String mainClass = program == null ? java.program() : program.mainClass();
    URLClassLoader source =
        ClassPaths.loader(
            program == null ? java.classPath() : program.classPath(), callers.source());
    loaders.add(source);
    var _ = MainMethod.load(mainClass, source);
    return new Part(callers.from(source, mainClass), mainClass, java.arguments(), index);
  }

  public int size() {
    return byRank.size();
  }

  public ProgramClasses classesOf(int rank) {
    return byRank.get(rank).classes;
  }

  /** Runs the calling rank's program, from a loader of its {@link #classesOf}. */
  public void run(ClassLoader loader) throws Throwable {
    Job job = Job.current();
    Part part = byRank.get(job.rank());
    var _ = job.local(Origin.class, () -> new Origin(part.index, parent));
    MainMethod.load(part.mainClass, loader).run(part.arguments);
  }

  @Override
  public void close() throws IOException {
    for (URLClassLoader loader : loaders) {
      loader.close();
    }
    for (Program program : programs) {
      program.close();
    }
  }
}
